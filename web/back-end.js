// Reaches the core in the earscore program, over HTTP. The static site has site/back-end.js in this file's place.

export class Unreachable extends Error {}

/** For an answer that ends too early. */
export const broken = () =>
  new Unreachable("earscore stopped before it had finished. Start it again with “earscore serve”.");

/**
 * Throws if earscore says that it would refuse so much. A browser that is still sending does not read a refusal.
 * @param {string} path
 * @param {Blob} body
 */
export async function checkSize(path, body) {
  const response = await fetch(`fits/api/${path}?bytes=${body.size}`).catch(() => undefined);
  if (response?.status === 413) throw new Error((await response.json()).error);
}

/**
 * A user's file as the core can read it.
 * @param {Blob} file
 */
export const readable = async (file) => file;

/**
 * @param {string} path
 * @param {Record<string, string>} options
 * @param {Blob | string} body
 * @param {AbortSignal} [signal]
 */
export function send(path, options, body, signal) {
  const address = `api/${path}?${new URLSearchParams(options)}`;
  const headers = { "Content-Type": "application/octet-stream" };
  return fetch(address, { method: "POST", headers, body, signal }).catch(async (error) => {
    if (signal?.aborted) throw error;
    await checkSize(path, new Blob([body]));
    throw new Unreachable("earscore is not running. Start it again with “earscore serve”; your work is kept.");
  });
}
