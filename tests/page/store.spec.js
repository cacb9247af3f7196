// The store alone, in a page with no Python.
import * as esbuild from "esbuild";
import { expect, test } from "./fixtures.js";

const [{ text: script }] = esbuild.buildSync({
  entryPoints: ["web/store.js"],
  bundle: true,
  globalName: "store",
  write: false,
}).outputFiles;

async function openTab(context) {
  const page = await context.newPage();
  const body = `<meta charset="utf-8"><div id="notices"></div><script>${script}</script>`;
  await page.route("**/bare", (route) => route.fulfill({ body, contentType: "text/html" }));
  await page.goto(`${process.env.RASTERLAB_URL}bare`);
  return page;
}

const save = (page, draft) => page.evaluate((draft) => window.store.save(draft), draft);
const texts = (page) => page.evaluate(() => window.store.works("shader").map((work) => work.text));
const DRAFT = { kind: "shader", name: "Mine", text: "first" };

test("a work outlasts its tab, and two tabs that edit it keep both edits", async ({ context }) => {
  const closed = await openTab(context);
  const work = await save(closed, { ...(await save(closed, DRAFT)), text: "second" });
  await save(closed, { ...DRAFT, kind: "scene" });
  await closed.close();

  const [left, right] = [await openTab(context), await openTab(context)];
  expect(await texts(left)).toEqual(["second"]);
  await save(left, { ...work, text: "left" });
  await expect.poll(() => texts(right)).toEqual(["left"]);
  await save(right, { ...(await save(right, { ...work, text: "r" })), text: "right" });
  await expect.poll(() => texts(left)).toEqual(["right", "left"]);
});

test("full storage keeps the work in the page, says so, and catches up", async ({ context }) => {
  const page = await openTab(context);
  const work = await save(page, DRAFT);
  await page.evaluate(() => {
    for (let size = 2 ** 23, key = 0; size >= 1; size /= 2) {
      window.store.ifStorageAllows(() => (localStorage[`filler ${key++}`] = "x".repeat(size)));
    }
  });
  const long = "long ".repeat(100);
  const edited = await save(page, { ...work, text: long });
  await expect(page.getByRole("alert")).toContainText("full or blocked");
  expect(await texts(page)).toEqual([long]);
  expect(await texts(await openTab(context))).toEqual(["first"]);
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download it" }).click();
  expect((await download).suggestedFilename()).toBe("Mine.py");

  await page.evaluate(() => localStorage.removeItem("filler 1"));
  await save(page, edited);
  await expect(page.getByRole("alert")).toBeHidden();
  expect(await texts(await openTab(context))).toEqual([long]);
});

test("blocked storage keeps the work in the page", async ({ context }) => {
  await context.addInitScript(() => {
    const get = () => {
      throw new DOMException("blocked", "SecurityError");
    };
    Object.defineProperty(window, "localStorage", { get });
  });
  const page = await openTab(context);
  await save(page, { ...(await save(page, DRAFT)), text: "second" });
  expect(await texts(page)).toEqual(["second"]);
  await expect(page.getByRole("alert")).toContainText("full or blocked");
});

test("version 1 records open, others are left alone, and Delete has Undo", async ({ context }) => {
  const page = await openTab(context);
  const records = {
    "rasterlab work 1": `{"version":1,"id":"1","savedAt":5,"kind":"shader","name":"A","text":"a"}`,
    "rasterlab work 2": `{"version":2,"id":"2","savedAt":6,"kind":"shader","name":"B","text":"b"}`,
    "rasterlab work 3": "{cut sh",
  };
  await page.evaluate((records) => void Object.assign(localStorage, records), records);
  expect(await texts(page)).toEqual(["a"]);
  await save(page, { ...DRAFT, id: "2", savedAt: 6 });
  expect(await page.evaluate(() => ({ ...localStorage }))).toMatchObject(records);

  await page.evaluate(() => window.store.remove(window.store.workWithId("1")));
  expect(await texts(page)).toEqual(["first"]);
  await page.getByRole("button", { name: "Undo" }).click();
  expect(await texts(page)).toEqual(["first", "a"]);
});
