// Runs the core. The first message is its compiled module, and each later one a request: see backends/browser/entry.cpp.

// @ts-expect-error: Emscripten writes it
import startCore from "./core.js";

const EM = 100;

/**
 * Breaks between words, or within one that is too long.
 * @param {string} text
 * @param {number} ems
 */
function filledLines(text, ems) {
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));
  pen.font = `${EM}px "Liberation Serif", "Times New Roman", serif`;
  /** @param {string} line */
  const fits = (line) => pen.measureText(line.trimEnd()).width <= ems * EM;
  const lines = [""];
  for (const part of text.split(/(?<= )/).flatMap((word) => (fits(word) ? [word] : [...word]))) {
    lines.push(...(lines.at(-1) && !fits(lines.at(-1) + part) ? [part] : [lines.pop() + part]));
  }
  return lines;
}

/** @param {WebAssembly.Module} module */
const start = (module) =>
  new Promise((started, failed) => {
    /** @type {(imports: WebAssembly.Imports, take: Function) => void} */
    const instantiateWasm = (imports, take) =>
      void WebAssembly.instantiate(module, imports).then((instance) => take(instance, module), failed);
    startCore({ instantiateWasm, filledLines }).then(started, failed);
  });

/**
 * @param {any} core
 * @param {import("./core-worker.js").CoreRequest & {id: number}} request
 */
async function answer(core, { id, path, options, body }) {
  const buffer = await body.arrayBuffer().catch(() => undefined);
  if (!buffer) return postMessage({ id, refusal: "cannot be read" });
  core.FS.writeFile("/tmp/request", new Uint8Array(buffer), { canOwn: true });
  /** @param {Uint8Array} view */
  const send = (view) => postMessage({ id, bytes: view.slice() });
  postMessage({ id, refusal: core.answer(path, JSON.stringify(options), send) });
  core.FS.unlink("/tmp/request");
}

/** @type {Promise<unknown> | undefined} The core, once it has answered all that came before. */
let queue;

onmessage = ({ data }) => {
  queue = queue ? queue.then((core) => answer(core, data).then(() => core)) : start(data);
  queue.catch(() => postMessage({ hasFailed: true }));
};
