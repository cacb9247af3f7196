// Tests share one started page, because a start takes seconds.
import { test as base, expect } from "@playwright/test";

export { expect };

/** A page of the playground, and what tests do with it. */
export class App {
  /** Console errors, exceptions, and requests that leave the site. */
  problems = [];

  constructor(page, site = process.env.RASTERLAB_URL) {
    this.page = page;
    this.site = site;
    this.canvas = page.locator("canvas#view");
    page.on("console", (line) => line.type() === "error" && this.problems.push(line.text()));
    page.on("pageerror", (error) => this.problems.push(error.message));
    page.context().on("request", (request) => {
      const isOurs = request.url().startsWith(site) || /^(blob|data):/.test(request.url());
      if (!isOurs || request.method() !== "GET") this.problems.push(`requested ${request.url()}`);
    });
  }

  async open(fragment = "") {
    await this.page.goto(this.site + fragment);
    await this.running();
  }

  running() {
    return expect(this.page.locator("body")).toHaveAttribute("data-state", "running", {
      timeout: 90_000,
    });
  }

  /** Set the whole view, paused unless `settings` say otherwise, and wait for its picture. */
  async show(scene, settings = {}, more = {}) {
    const state = { scene, settings: { playing: false, ...settings }, ...more };
    await this.page.evaluate((state) => window.playground.restore(state), state);
    return this.settled();
  }

  control(name) {
    return this.page.getByLabel(name, { exact: true });
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  tab(name) {
    return this.page.getByRole("tab", { name }).click();
  }

  state() {
    return this.page.evaluate(() => window.playground.state);
  }

  /** Wait until all input so far is on the canvas, at its best if paused. Gives `picture()`. */
  async settled() {
    await this.page.evaluate(async () => {
      const { playground } = window;
      for (let calm = 0; calm < 3;) {
        await new Promise(requestAnimationFrame);
        await playground.call("reads_as_text", ".obj").catch(() => {});
        const { isStale, isRough, isMoving } = playground.report;
        calm = isStale || (isRough && !isMoving) ? 0 : calm + 1;
      }
    });
    return this.picture();
  }

  /** The canvas in a few numbers. What differs from the top left pixel counts as covered. */
  picture() {
    return this.canvas.evaluate((canvas) => {
      const { width, height } = canvas;
      const pixels = new Uint32Array(
        canvas.getContext("2d").getImageData(0, 0, width, height).data.buffer,
      );
      let [digest, covered, left, right, top, bottom] = [0, 0, width, 0, height, 0];
      pixels.forEach((pixel, index) => {
        digest = (Math.imul(digest, 31) + pixel) | 0;
        if (pixel === pixels[0]) return;
        const [x, y] = [index % width, Math.floor(index / width)];
        covered++;
        [left, right] = [Math.min(left, x), Math.max(right, x)];
        [top, bottom] = [Math.min(top, y), Math.max(bottom, y)];
      });
      const box = { left, top, width: right - left + 1, height: bottom - top + 1 };
      return {
        width,
        height,
        digest,
        covered: covered / pixels.length,
        colors: new Set(pixels).size,
        box,
      };
    });
  }

  /** Red, green and blue at a place given from 0 to 1. */
  pixel(u, v) {
    return this.canvas.evaluate(
      (canvas, [u, v]) => [
        ...canvas
          .getContext("2d")
          .getImageData(u * canvas.width, v * canvas.height, 1, 1)
          .data.slice(0, 3),
      ],
      [u, v],
    );
  }

  /** Drag by CSS pixels from the middle of the picture. */
  async drag(across, down, button = "left") {
    const { x, y, width, height } = await this.canvas.boundingBox();
    const { mouse } = this.page;
    await mouse.move(x + width / 2, y + height / 2);
    await mouse.down({ button });
    await mouse.move(x + width / 2 + across, y + height / 2 + down, { steps: 3 });
    await mouse.up({ button });
    return this.settled();
  }

  /** Drop files, given as contents by name, and wait for the outcome. */
  async drop(contents) {
    await this.give(contents);
    return this.loaded();
  }

  /** Drop files, and don't wait. */
  async give(contents) {
    const files = Object.entries(contents).map(([name, data]) => [
      name,
      Buffer.from(data).toString("base64"),
    ]);
    await this.page.evaluate((files) => {
      const dataTransfer = new DataTransfer();
      for (const [name, base64] of files) {
        dataTransfer.items.add(
          new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name),
        );
      }
      document.body.dispatchEvent(
        new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }),
      );
    }, files);
  }

  async loaded() {
    await this.settled();
    await expect(this.page.getByRole("progressbar")).toBeHidden();
    return this.settled();
  }

  /** The worker that runs Python now. */
  get worker() {
    return this.page.workers().at(-1);
  }

  /** The value of an expression, which may name `session`. */
  inPython(expression) {
    const code = `import json; session = bridge.session; json.dumps(${expression})`;
    return this.worker.evaluate((code) => JSON.parse(self.pyodide.runPython(code)), code);
  }

  /** Count the frames that reach the canvas in a while. */
  framesIn(milliseconds) {
    return this.page.evaluate(async (milliseconds) => {
      let frames = 0;
      window.playground.on("frame", () => frames++, { signal: AbortSignal.timeout(milliseconds) });
      await new Promise((resolve) => setTimeout(resolve, milliseconds));
      return frames;
    }, milliseconds);
  }
}

export const test = base.extend({
  startedApp: [
    async ({ browser }, use, { project }) => {
      const context = await browser.newContext({ viewport: project.use.viewport });
      const app = new App(await context.newPage());
      await app.open();
      await use(app);
      await context.close();
    },
    { scope: "worker" },
  ],

  /** The shared page, showing the cube, paused. A test fails if it leaves `problems`. */
  app: async ({ startedApp: app }, use, { project }) => {
    await app.page.setViewportSize(project.use.viewport);
    await app.page.evaluate(() => {
      history.replaceState(null, "", location.pathname);
      document.querySelectorAll(".notice .dismiss").forEach((button) => button.click());
      scrollTo(0, 0);
    });
    await app.tab("Scene");
    await app.show("cube");
    await use(app);
    await app.show("cube");
    expect(app.problems.splice(0)).toEqual([]);
  },

  /** A page of its own, not yet opened, for tests of the start. */
  freshApp: ({ page }, use) => use(new App(page)),
});
