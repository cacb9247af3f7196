// Every check, or the named ones: `npm test -- lint types`. A failure doesn't stop the others.
import { command, PYTHON, run } from "./project.js";

/** @type {(...args: string[]) => () => Promise<void>} */
const python =
  (...args) =>
  () =>
    run(PYTHON, ["-m", ...args]);
/** @type {(...args: string[]) => () => Promise<void>} */
const node =
  (...args) =>
  () =>
    run(process.execPath, args);

/** @type {Record<string, (() => Promise<void>)[]>} */
const CHECKS = {
  lint: [
    python("ruff", "check"),
    python("ruff", "format", "--check"),
    node("node_modules/eslint/bin/eslint.js"),
  ],
  types: [python("mypy"), node("node_modules/typescript/bin/tsc")],
  native: [python("pytest", "-q")],
  pyodide: [node("scripts/pyodide-python.js", "-m", "pytest", "-q", "tests/engine")],
  page: [node("node_modules/@playwright/test/cli.js", "test")],
};

command(import.meta, async (chosen) => {
  const unknown = chosen.find((name) => !Object.hasOwn(CHECKS, name));
  if (unknown) throw new Error(`no check "${unknown}": try ${Object.keys(CHECKS).join(", ")}`);
  const summary = [];
  for (const name of chosen.length ? chosen : Object.keys(CHECKS)) {
    console.log(`\n== ${name}`);
    const start = Date.now();
    let outcome = "passed";
    for (const step of CHECKS[name]) {
      await step().catch((error) => {
        console.error(error.message);
        outcome = "FAILED";
        process.exitCode = 1;
      });
    }
    summary.push(`${name.padEnd(8)} ${outcome} in ${Math.round((Date.now() - start) / 1000)} s`);
  }
  console.log(`\n${summary.join("\n")}`);
});
