// Every check, or the named ones: `npm test -- lint types`. A failure doesn't stop the others.
// Two run at a time. Each writes to a log of its own, which is printed when it ends.
import fs from "node:fs";
import path from "node:path";
import { CACHE, command, PYTHON, run } from "./project.js";

const NODE = process.execPath;
const LOGS = path.join(CACHE, "checks");

/**
 * The commands of each check. The longest check comes first, so that the rest run beside it.
 * @type {Record<string, string[][]>}
 */
const CHECKS = {
  page: [[NODE, "node_modules/@playwright/test/cli.js", "test"]],
  lint: [
    [PYTHON, "-m", "ruff", "check"],
    [PYTHON, "-m", "ruff", "format", "--check"],
    [path.join(path.dirname(PYTHON), "lint-imports"), "--no-cache", "--no-logo"],
    [NODE, "node_modules/eslint/bin/eslint.js"],
  ],
  types: [
    [PYTHON, "-m", "mypy"],
    [NODE, "node_modules/typescript/bin/tsc"],
  ],
  native: [[PYTHON, "-m", "pytest", "-q"]],
  pyodide: [[NODE, "scripts/pyodide-python.js", "-m", "pytest", "-q", "tests/engine"]],
};

/**
 * Run a check's commands, and give a line that says how it went.
 * @param {string} name
 * @param {number} output A file descriptor.
 */
async function check(name, output) {
  const start = Date.now();
  let outcome = "passed";
  for (const [program, ...args] of CHECKS[name]) {
    await run(program, args, { stdio: ["ignore", output, output] }).catch((error) => {
      fs.writeSync(output, `${error.message}\n`);
      outcome = "FAILED";
      process.exitCode = 1;
    });
  }
  return `${name.padEnd(8)} ${outcome} in ${Math.round((Date.now() - start) / 1000)} s`;
}

/** @param {string} name */
async function checkWithLog(name) {
  const log = path.join(LOGS, `${name}.log`);
  console.log(`\nStarting ${name}, which writes to ${path.relative(".", log)}`);
  fs.mkdirSync(LOGS, { recursive: true });
  const output = fs.openSync(log, "w");
  const line = await check(name, output);
  fs.closeSync(output);
  console.log(`\n== ${name}\n${fs.readFileSync(log, "utf8")}${line}`);
  return line;
}

command(import.meta, async (chosen) => {
  const names = Object.keys(CHECKS);
  const unknown = chosen.find((name) => !names.includes(name));
  if (unknown) throw new Error(`no check "${unknown}": try ${names.join(", ")}`);
  const waiting = names.filter((name) => !chosen.length || chosen.includes(name));
  if (waiting.length === 1) return console.log(await check(waiting[0], process.stdout.fd));

  /** @type {string[]} */
  const summary = [];
  const takeTurns = async () => {
    for (let name; (name = waiting.shift());) summary.push(await checkWithLog(name));
  };
  await Promise.all([takeTurns(), takeTurns()]);
  console.log(`\n${summary.join("\n")}`);
});
