// Build the playground and serve it on PORT.
import { build } from "./build.js";
import { command } from "./project.js";
import { serve } from "./serve.js";

const USUAL_PORT = 8000;

command(import.meta, async () => {
  const site = await build();
  const { url } = process.env.PORT
    ? await serve(site, Number(process.env.PORT))
    : await serve(site, USUAL_PORT).catch(() => serve(site));
  console.log(`rasterlab is at ${url}`);
});
