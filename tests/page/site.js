// Build and serve the site for the page's tests, on a sub-path as GitHub Pages does.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { build } from "../../scripts/build.js";
import { serve } from "../../scripts/serve.js";

export default async function setUp() {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), "rasterlab-site-"));
  process.env.RASTERLAB_SITE = await build(path.join(root, "some/path"));
  const server = await serve(root);
  process.env.RASTERLAB_URL = `${server.url}some/path/`;
  return () => {
    server.close();
    fs.rmSync(root, { recursive: true });
  };
}
