// The service worker. The page itself comes from the network whenever that answers, so a new
// deployment shows at once. All else has a digest in its path, so a stored copy is never out of date.
//
// A new service worker stores its site, and then waits until the last tab of the old one has closed.
// Only then do the old files go, so an open tab can always start Python again.
const worker = /** @type {any} */ (self);
const SCOPE = worker.registration.scope;
const FAMILY = `rasterlab ${SCOPE} `;
const CACHE = FAMILY + BUILD.version;
/** Holds the page of the newest site that is stored whole. */
const PAGE_CACHE = `${FAMILY}page`;
const PAGES = [SCOPE, `${SCOPE}index.html`];
const MS_UNTIL_STORED_PAGE = 2500;

/** @param {string} url */
async function stored(url) {
  const cache = await caches.open(CACHE);
  const ours = await cache.match(url);
  if (ours) return ours;
  const response = (await caches.match(url)) ?? (await fetch(url));
  if (response.ok) await cache.put(url, response.clone()).catch(console.warn);
  return response;
}

async function storeSite() {
  const responses = await Promise.all(BUILD.files.map((file) => stored(SCOPE + file)));
  const page = await fetch(SCOPE, { cache: "no-cache" });
  // In the middle of a deployment, the page may belong to other files.
  const isOurs = (await page.clone().text()).includes(BUILD.script);
  if (!isOurs || !responses.every(({ ok }) => ok)) throw new Error("the site is incomplete");
  await (await caches.open(PAGE_CACHE)).put(SCOPE, page);
}

async function forgetOlderSites() {
  const ours = (await caches.keys()).filter((name) => name.startsWith(FAMILY));
  const older = ours.filter((name) => name !== CACHE && name !== PAGE_CACHE);
  // A newer site that is just being stored would look like an older one.
  if (!worker.registration.installing) await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** The server's page, or the stored one if the server fails or is slow. @param {Request} request */
async function page(request) {
  const fresh = fetch(request, { cache: "no-cache" });
  const spare = await caches.match(SCOPE, { cacheName: PAGE_CACHE });
  if (!spare) return fresh;
  const whole = fresh.then(async (response) => {
    await response.clone().arrayBuffer();
    return response.status >= 500 || response.status === 429 ? spare : response;
  });
  const late = new Promise((resolve) => setTimeout(resolve, MS_UNTIL_STORED_PAGE, spare));
  return Promise.race([whole.catch(() => spare), late]);
}

worker.oninstall = (/** @type {any} */ event) => event.waitUntil(storeSite());
worker.onactivate = (/** @type {any} */ event) => event.waitUntil(forgetOlderSites());
worker.onfetch = (/** @type {any} */ event) => {
  const url = event.request.url.replace(/[?#].*/, "");
  if (PAGES.includes(url)) event.respondWith(page(event.request));
  else if (url.startsWith(`${SCOPE}built/`)) event.respondWith(stored(url));
};

export {};
