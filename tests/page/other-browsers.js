// Runs a function on a page in Firefox or WebKit as systems ship them, which Playwright can't drive.
import { spawn } from "node:child_process";
import { once } from "node:events";
import net from "node:net";
import { expect } from "@playwright/test";
import puppeteer from "puppeteer-core";
import { findFirefox, findProgram } from "../../scripts/browser.js";

/** Through WebDriver BiDi. */
async function inFirefox(url, script, argument) {
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: findFirefox() });
  try {
    const page = await browser.newPage();
    await page.goto(url);
    return await page.evaluate(script, argument);
  } finally {
    await browser.close();
  }
}

async function freePort() {
  const server = net.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Through WebDriver, on a virtual display: WebKitGTK has no headless mode. */
async function inWebKit(url, script, argument) {
  const port = await freePort();
  const driver = spawn("xvfb-run", ["--auto-servernum", "WebKitWebDriver", `--port=${port}`], {
    detached: true,
    stdio: "ignore",
  });
  const send = async (command, body) => {
    const options = body && { method: "POST", body: JSON.stringify(body) };
    const { value } = await (await fetch(`http://127.0.0.1:${port}/${command}`, options)).json();
    if (value?.error) throw new Error(`${value.error}: ${value.message}`);
    return value;
  };
  try {
    await expect(() => send("status")).toPass();
    const alwaysMatch = { timeouts: { script: 90_000 } };
    const { sessionId } = await send("session", { capabilities: { alwaysMatch } });
    await send(`session/${sessionId}/url`, { url });
    const call = { script: `return (${script})(...arguments)`, args: [argument] };
    return await send(`session/${sessionId}/execute/sync`, call);
  } finally {
    process.kill(-driver.pid);
  }
}

export const OTHER_BROWSERS = {
  Firefox: { isInstalled: Boolean(findFirefox()), run: inFirefox },
  WebKit: {
    isInstalled: Boolean(findProgram("WebKitWebDriver") && findProgram("xvfb-run")),
    run: inWebKit,
  },
};
