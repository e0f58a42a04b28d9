// Keeps the site for use without a network. script/package writes RELEASE, with a digest and the files, above this.
/* global RELEASE */

// @ts-expect-error: see above
const { digest, files } = RELEASE;
const worker = /** @type {any} */ (self);
const prefix = `earscore ${worker.registration.scope} `;
const cacheName = prefix + digest;

// A new release waits until no tab has the old one open, so that a page never meets another release's core.
worker.oninstall = (/** @type {any} */ event) => {
  const fresh = files.map((/** @type {string} */ file) => new Request(file, { cache: "no-cache" }));
  event.waitUntil(caches.open(cacheName).then((cache) => cache.addAll(fresh)));
};

async function dropOlderReleases() {
  for (const name of await caches.keys()) if (name.startsWith(prefix) && name !== cacheName) await caches.delete(name);
  await worker.clients.claim();
}
worker.onactivate = (/** @type {any} */ event) => event.waitUntil(dropOlderReleases());

worker.onfetch = (/** @type {any} */ event) =>
  event.respondWith(
    caches.match(event.request, { cacheName, ignoreSearch: true }).then((kept) => kept ?? fetch(event.request)),
  );
