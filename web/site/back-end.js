// Reaches the core in this browser, where it runs as WebAssembly. It has the same exports as ../back-end.js.

import { Core, Unreachable } from "./core-worker.js";
import { pdfOf, pngOf } from "./drawings.js";

export { Unreachable };
export { decoded as readable } from "./sound.js";

const LARGEST_FILE = 1e9;
/** These take long, and can be cancelled. So each has a worker of its own, whose memory goes with it. */
const LONG_REQUESTS = /^(transcribe|review)/;
/** These must not hold up an edit or a microphone. */
const SIDE_REQUESTS = /^(export|explain|pages)/;

const main = new Core();
const side = new Core();
// A browser optimises code only once it has run, so the core hears a little noise while the user chooses a file. If it
// cannot be had, the first real request says why.
const noise = Float32Array.from({ length: 32000 }, () => Math.random() - 0.5);
send("hear/noise", {}, new Blob([noise])).catch(() => undefined);

export const broken = () => new Error("earscore stopped before it had finished. It may be too long for this browser.");

/**
 * @param {string} _path
 * @param {Blob} body
 */
export async function checkSize(_path, body) {
  if (body.size > LARGEST_FILE)
    throw new Error(`too large: a browser takes up to ${LARGEST_FILE / 1e6} MB; install earscore for more`);
}

/**
 * @param {string} path
 * @param {Record<string, string>} options
 * @param {Blob | string} body
 * @param {AbortSignal} [signal]
 */
export async function send(path, options, body, signal) {
  const isLong = LONG_REQUESTS.test(path);
  const core = isLong ? new Core() : SIDE_REQUESTS.test(path) ? side : main;
  const answer = await core.ask({ path, options, body: new Blob([body]) }, signal, isLong);
  if (path.endsWith("/pdf")) return new Response(await pdfOf(await answer.json()));
  if (path.endsWith("/png")) return new Response(await pngOf(await answer.text()));
  return answer;
}
