/** Facts that scripts/build.js writes into the bundles. */
declare const BUILD: {
  // The page:
  worker: string;
  report: import("./playground.js").Report;
  teaching: {
    examples: Record<string, string>;
    scenes: Record<string, string>;
    functions: string[];
    inputs: Record<string, Record<string, string>>;
  };
  // The worker, with URLs relative to its own:
  pyodide: string;
  wheels: Record<string, string>;
  decoders: Record<string, string>;
  exercises: string;
  startBytes: number;
  // The service worker:
  version: string;
  files: string[];
  script: string;
};

/** Left in reach of the console, the tests and the benchmarks. */
interface Window {
  playground: import("./playground.js").Playground;
  /** In the worker. */
  pyodide: any;
}

/** Imported `with { type: "text" }`. */
declare module "*.html" {
  const text: string;
  export default text;
}
declare module "*.css" {
  const text: string;
  export default text;
}
