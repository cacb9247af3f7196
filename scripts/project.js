// Paths and small helpers that the scripts share. Needs no package, so it works before set-up.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";

export const ROOT = path.dirname(import.meta.dirname);
export const CACHE = path.join(ROOT, ".cache");
export const VENV = path.join(ROOT, ".venv");
export const PYTHON = path.join(
  VENV,
  process.platform === "win32" ? "Scripts/python.exe" : "bin/python",
);

/**
 * Run a program in the checkout, showing its output, and throw if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnOptions} [options]
 */
export async function run(program, args, options) {
  const child = spawn(program, args, { cwd: ROOT, stdio: "inherit", ...options });
  const [code] = await once(child, "close");
  if (code !== 0) throw new Error(`failed: ${path.basename(program)} ${args.join(" ")}`);
}

/**
 * Every file in or below a path, in a fixed order, without Python's caches.
 * @param {string} place
 * @returns {string[]}
 */
export function filesIn(place) {
  if (!fs.statSync(place).isDirectory()) return [place];
  const names = fs.readdirSync(place).filter((name) => name !== "__pycache__");
  return names.sort().flatMap((name) => filesIn(path.join(place, name)));
}

/**
 * A short name that changes when any of these files or folders does.
 * @param {string[]} places Absolute, or relative to the checkout.
 */
export function fingerprint(places) {
  const hash = createHash("sha256");
  for (const place of places.map((place) => path.resolve(ROOT, place))) {
    for (const file of filesIn(place)) {
      hash.update(path.relative(place, file)).update(fs.readFileSync(file));
    }
  }
  return hash.digest("hex").slice(0, 12);
}

/**
 * A folder in the cache that `fill` makes once for each state of `inputs`.
 * It appears whole or not at all, so builds may be interrupted or run side by side.
 * @param {string} label
 * @param {string[]} inputs
 * @param {(folder: string) => Promise<unknown>} fill
 */
export async function cached(label, inputs, fill) {
  const shelf = path.join(CACHE, label);
  const folder = path.join(shelf, fingerprint(inputs));
  if (fs.existsSync(folder)) return folder;
  fs.mkdirSync(shelf, { recursive: true });
  removeOld(shelf);
  const draft = fs.mkdtempSync(path.join(shelf, "draft-"));
  await fill(draft);
  try {
    fs.renameSync(draft, folder);
  } catch (error) {
    if (!fs.existsSync(folder)) throw error;
    fs.rmSync(draft, { recursive: true });
  }
  return folder;
}

/** @param {string} shelf */
function removeOld(shelf) {
  const anHourAgo = Date.now() - 3_600_000;
  for (const entry of fs.readdirSync(shelf).map((name) => path.join(shelf, name))) {
    const changed = fs.statSync(entry, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (changed < anHourAgo) fs.rmSync(entry, { recursive: true, force: true });
  }
}

/**
 * Call `action` if this module is the script that Node was given. A failure prints no stack.
 * @param {ImportMeta} meta
 * @param {(args: string[]) => Promise<unknown>} action
 */
export function command(meta, action) {
  if (!process.argv[1] || fs.realpathSync(process.argv[1]) !== meta.filename) return;
  action(process.argv.slice(2)).catch((error) => {
    console.error(error.message);
    process.exit(1);
  });
}
