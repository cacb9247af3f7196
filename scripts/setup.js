// Install whatever is missing: `site` to build the playground, `all` to test and measure it too.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { findChromium, findFirefox } from "./browser.js";
import { command, fingerprint, PYTHON, ROOT, run, VENV } from "./project.js";
import { pyodideWheels } from "./wheels.js";

const MESA_PACKAGES = ["libegl-dev", "libgl-dev", "libgl1-mesa-dri"];
const WEBKIT_PACKAGES = ["webkit2gtk-driver", "xvfb", "xauth"];

/** @type {(program: string, ...args: string[]) => boolean} */
const succeeds = (program, ...args) => spawnSync(program, args).status === 0;

/** @param {boolean} withTools */
async function installNodePackages(withTools) {
  /** @type {(file: string) => any} */
  const read = (file) => JSON.parse(fs.readFileSync(path.join(ROOT, file), "utf8"));
  const isStale = Object.entries(read("package-lock.json").packages).some(([folder, locked]) => {
    if (!folder || locked.optional || (locked.dev && !withTools)) return false;
    const manifest = path.join(folder, "package.json");
    return !fs.existsSync(path.join(ROOT, manifest)) || read(manifest).version !== locked.version;
  });
  if (!isStale) return;
  console.log("Installing the npm packages");
  const args = ["ci", "--ignore-scripts", withTools ? "--include=dev" : "--omit=dev"];
  await run("npm", args, { shell: process.platform === "win32" });
}

/** @param {boolean} withTools */
async function installPythonPackages(withTools) {
  if (!succeeds(PYTHON, "-m", "pip", "--version")) {
    const isRecent = "import sys; sys.exit(sys.version_info < (3, 11))";
    const python = ["python3", "python", "py"].find((name) => succeeds(name, "-c", isRecent));
    if (!python) throw new Error("rasterlab needs Python 3.11 or later on the PATH.");
    await run(python, ["-m", "venv", VENV]);
  }
  const state = fingerprint(["requirements-build.txt", "requirements-dev.txt", "pyproject.toml"]);
  const requirements = withTools ? "requirements-dev.txt" : "requirements-build.txt";
  const receipt = path.join(VENV, `${requirements}.installed`);
  if (fs.existsSync(receipt) && fs.readFileSync(receipt, "utf8") === state) return;
  console.log(`Installing ${requirements} in .venv`);
  const install = ["-m", "pip", "install", "--quiet", "--no-compile"];
  await run(PYTHON, [...install, "-r", requirements]);
  if (withTools) await run(PYTHON, [...install, "--no-deps", "--editable", "."]);
  fs.writeFileSync(receipt, state);
}

/**
 * Chromium runs the page's tests, and Firefox and WebKit one each.
 * Mesa is the independent renderer that ours is compared with.
 */
async function installBrowsersAndMesa() {
  const release = fs.existsSync("/etc/os-release")
    ? fs.readFileSync("/etc/os-release", "utf8")
    : "";
  const hasApt = succeeds("apt-get", "--version");
  const wanted = hasApt ? [...MESA_PACKAGES, ...WEBKIT_PACKAGES] : [];
  const missing = wanted.filter((name) => !succeeds("dpkg", "-s", name));
  // Ubuntu's packages of these browsers only point to snaps.
  if (/^ID=debian$/m.test(release)) {
    if (!findChromium()) missing.push("chromium");
    if (!findFirefox()) missing.push("firefox-esr");
  }
  if (missing.length && process.getuid?.() === 0) {
    console.log(`Installing ${missing.join(", ")}`);
    const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
    await run("apt-get", ["update", "-qq"], { env });
    await run("apt-get", ["install", "-qq", "--no-install-recommends", ...missing], { env });
  } else if (missing.length) {
    console.warn(`Some tests need system packages: sudo apt-get install ${missing.join(" ")}`);
  }
  if (findChromium()) return;
  const download = ["node_modules/playwright/cli.js", "install", "chromium"];
  await run(process.execPath, download).catch(() => {
    throw new Error("The tests need Chromium. Install it, or set CHROMIUM to its path.");
  });
}

command(import.meta, async ([extent]) => {
  const withTools = extent === "all";
  await Promise.all([
    installNodePackages(withTools),
    installPythonPackages(withTools).then(pyodideWheels),
  ]);
  if (withTools) await installBrowsersAndMesa();
});
