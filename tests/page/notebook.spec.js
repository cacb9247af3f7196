// `rl.show` in a real JupyterLab, on the example notebook.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, test } from "@playwright/test";
import { PYTHON, ROOT } from "../../scripts/project.js";

let folder, server, address;
const token = randomUUID();

test.beforeAll(async () => {
  folder = fs.mkdtempSync(path.join(os.tmpdir(), "rasterlab-jupyter-"));
  fs.copyFileSync(path.join(ROOT, "examples/scalar_field.ipynb"), path.join(folder, "a.ipynb"));
  const own = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"];
  const env = { ...process.env, JUPYTER_TOKEN: token, XDG_CACHE_HOME: path.join(folder, ".cache") };
  for (const name of own) env[name] = path.join(folder, ".jupyter");
  const options = [
    ...["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"],
    // These three would reach for the internet.
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
    ...["--ServerApp.jpserver_extensions", "jupyter_lsp=False"],
  ];
  server = spawn(PYTHON, ["-m", "jupyterlab", ...options], { cwd: folder, env });
  let log = "";
  address = await new Promise((resolve, reject) => {
    server.on("exit", () => reject(new Error(log)));
    server.stderr.on("data", (text) => {
      const found = /http:\/\/127\.0\.0\.1:[1-9]\d*(?=\/)/.exec((log += text));
      if (found) resolve(found[0]);
    });
  });
});

test.afterAll(async () => {
  if (server.kill()) await once(server, "exit");
  fs.rmSync(folder, { recursive: true, force: true });
});

test.use({ viewport: { width: 1100, height: 1500 }, hasTouch: true });

test("a scalar field is orbited in JupyterLab", async ({ page }) => {
  await page.goto(`${address}/lab/tree/a.ipynb?token=${token}`);
  await page.waitForFunction(
    () => window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === "idle",
  );
  const runAll = () => window.jupyterapp.commands.execute("notebook:run-all-cells");
  /** An expression's value in the notebook's kernel, after some statements. */
  const python = (expression, code = "") =>
    page.evaluate(
      async ([value, code]) => {
        const { kernel } = window.jupyterapp.shell.currentWidget.sessionContext.session;
        const { content } = await kernel.requestExecute({ code, user_expressions: { value } }).done;
        if (content.status !== "ok") throw new Error(content.evalue);
        return JSON.parse(content.user_expressions.value.data["text/plain"].slice(1, -1));
      },
      [`__import__("json").dumps(${expression})`, code],
    );
  const canvas = page.locator("canvas.rasterlab");
  const azimuth = () => python("np.degrees(np.arctan2(*-viewer.camera.view[2, [0, 2]])) + 180");
  const distance = () => python("np.linalg.norm(viewer.camera.eye - mesh.bounds.mean(axis=0))");
  const showsTheLatestFrame = () =>
    expect(async () => {
      const sum = await canvas.evaluate((each) => {
        const { data } = each.getContext("2d").getImageData(0, 0, each.width, each.height);
        return data.reduce((total, level) => total + level, 0);
      });
      expect(sum).toBe(await python("int(viewer.frame.color.sum())"));
    }).toPass({ timeout: 30_000 });

  await page.evaluate(runAll);
  await expect(page.getByText(/the mean in sight is -?0\.\d+/)).toBeVisible();
  await expect(page.locator(".jp-RenderedImage img")).toHaveJSProperty("naturalWidth", 480);
  await showsTheLatestFrame();
  const home = await distance();
  await canvas.hover();
  const box = await canvas.boundingBox();
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];

  await test.step("a drag of a tenth of the height turns it by 22 degrees", async () => {
    await page.mouse.down();
    await page.mouse.move(x - box.height / 10, y, { steps: 4 });
    await page.mouse.up();
    await expect.poll(azimuth).toBeCloseTo(52, 1);
    await showsTheLatestFrame();
  });

  await test.step("the wheel and a pinch zoom, and a double click goes back", async () => {
    await page.mouse.wheel(0, -350);
    await expect.poll(distance).toBeCloseTo(home * Math.exp(-0.5), 3);
    expect(await canvas.boundingBox()).toEqual(box);
    await canvas.dblclick();
    await expect.poll(distance).toBeCloseTo(home, 3);
    const devtools = await page.context().newCDPSession(page);
    for (const [type, ...offsets] of [["Start", -100, 100], ["Move", -50, 50], ["End"]]) {
      const touchPoints = offsets.map((dx, id) => ({ x: x + dx, y, id }));
      await devtools.send("Input.dispatchTouchEvent", { type: `touch${type}`, touchPoints });
    }
    await expect.poll(distance).toBeCloseTo(home * 2, 1);
    await canvas.dblclick();
    await expect.poll(distance).toBeCloseTo(home, 3);
  });

  await test.step("a long drag while the kernel is busy costs one frame", async () => {
    await python(0, "drawn = []; viewer.observe(drawn.append, '_png')");
    const wait = "open('busy', 'w').close()\nwhile os.path.exists('busy'): time.sleep(0.02)";
    const busy = python(0, `import os, time\n${wait}`);
    await expect.poll(() => fs.existsSync(path.join(folder, "busy"))).toBe(true);
    await page.mouse.down();
    await page.mouse.move(x - box.height / 2, y, { steps: 30 });
    await page.mouse.up();
    fs.rmSync(path.join(folder, "busy"));
    await busy;
    await expect.poll(azimuth).toBeCloseTo(140, 1);
    expect(await python("len(drawn)")).toBe(1);
    await showsTheLatestFrame();
  });

  await test.step("the right button and Shift pan, with no menu and no cells selected", async () => {
    await page.mouse.move(x, y);
    await page.mouse.down({ button: "right" });
    await page.mouse.move(x + box.width / 8, y);
    await page.mouse.up({ button: "right" });
    const column = "viewer.camera.project(mesh.bounds.mean(axis=0), 640, 400)[0]";
    await expect.poll(() => python(column)).toBeCloseTo(319.5 + 80, 0);
    await expect(page.locator(".lm-Menu")).toHaveCount(0);

    await page.getByRole("paragraph").filter({ hasText: "The field has" }).click();
    await page.keyboard.down("Shift");
    await page.mouse.move(x, y);
    await page.mouse.down();
    await page.mouse.move(x - box.width / 8, y);
    await page.mouse.up();
    await expect.poll(() => python(column)).toBeCloseTo(319.5, 0);
    await expect(page.locator(".jp-Cell.jp-mod-selected")).toHaveCount(1);
  });
});
