// The service worker. The page itself comes from the network whenever there is one, so a new
// deployment shows at once. All else has a digest in its path, so a stored copy is never out of date.
const worker = /** @type {any} */ (self);
const SCOPE = worker.registration.scope;
const FAMILY = `rasterlab ${SCOPE} `;
const CACHE = FAMILY + BUILD.version;
const PAGES = [SCOPE, `${SCOPE}index.html`];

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
  if (!responses.every((response) => response.ok)) throw new Error("the site is incomplete");
  await (await caches.open(CACHE)).add(new Request(SCOPE, { cache: "no-cache" }));
  await worker.skipWaiting();
}

async function forgetOlderSites() {
  const older = (await caches.keys()).filter((name) => name.startsWith(FAMILY) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

worker.oninstall = (/** @type {any} */ event) => event.waitUntil(storeSite());
worker.onactivate = (/** @type {any} */ event) => event.waitUntil(forgetOlderSites());
worker.onfetch = (/** @type {any} */ event) => {
  const url = event.request.url.replace(/[?#].*/, "");
  if (PAGES.includes(url)) {
    const fresh = fetch(event.request, { cache: "no-cache" });
    event.respondWith(fresh.catch(() => caches.match(SCOPE, { cacheName: CACHE })));
  } else if (url.startsWith(`${SCOPE}built/`)) {
    event.respondWith(stored(url));
  }
};

export {};
