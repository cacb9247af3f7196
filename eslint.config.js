import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".cache/", ".venv/", "dist/", "build/", "test-results/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["web/**"], languageOptions: { globals: { ...globals.browser, BUILD: "readonly" } } },
  { files: ["py/**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["*.js", "scripts/**"], languageOptions: { globals: globals.node } },
  // These run in Node and hand functions to a page.
  {
    files: ["bench/**", "tests/**"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
