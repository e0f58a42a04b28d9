// Downloads the core, and talks to the workers that run it.

export class Unreachable extends Error {}

/** @typedef {{path: string, options: Record<string, string>, body: Blob}} CoreRequest */
/** @typedef {{id: number, bytes?: Uint8Array, refusal?: string}} CoreNews  Without bytes, the answer has ended. */

/** The service worker downloads the whole site once. Where there can be none, the site works but not offline. */
async function keepForOffline() {
  const { installing } = await navigator.serviceWorker.register("service-worker.js");
  if (navigator.serviceWorker.controller || !installing) return;
  await new Promise((done) =>
    installing.addEventListener("statechange", () => /activated|redundant/.test(installing.state) && done(undefined)),
  );
}

async function download() {
  await keepForOffline().catch(() => undefined);
  // It is packed, since a plain host may send files as they are.
  const { ok, body } = await fetch("core.bin");
  if (!ok || !body) throw new TypeError("core.bin is missing");
  return WebAssembly.compile(await new Response(body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
}

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

export function coreModule() {
  compiled ??= download().catch((error) => {
    compiled = undefined;
    if (error instanceof WebAssembly.CompileError) throw new Error("This browser is too old for earscore.");
    throw new Unreachable("earscore could not be downloaded. Try again when you are online; your work is kept.");
  });
  return compiled;
}

/** A worker, started when it is first asked. It answers one request after another. */
export class Core {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {Map<number, (news: CoreNews) => void>} */
  #waiting = new Map();
  #asked = 0;

  /** @param {WebAssembly.Module} module */
  #start(module) {
    const worker = new Worker("worker.js", { type: "module" });
    worker.postMessage(module);
    worker.onmessage = ({ data }) => (data.hasFailed ? this.#stop() : this.#waiting.get(data.id)?.(data));
    worker.onerror = () => this.#stop();
    return worker;
  }

  #stop() {
    this.#worker?.terminate();
    this.#worker = undefined;
    const refusal = "earscore stopped before it had finished. It may be too long for this browser.";
    for (const [id, tell] of this.#waiting) tell({ id, refusal });
  }

  /**
   * Resolves with the first part of the answer; the rest follows in its body.
   * @param {CoreRequest} request
   * @param {AbortSignal | undefined} signal
   * @param {boolean} isLast  The worker ends with this request.
   * @returns {Promise<Response>}
   */
  async ask(request, signal, isLast) {
    const module = await coreModule();
    signal?.throwIfAborted();
    const worker = (this.#worker ??= this.#start(module));
    const id = ++this.#asked;
    return new Promise((resolve, reject) => {
      const { readable, writable } = new TransformStream();
      const writer = writable.getWriter();
      /** @param {unknown} [fault] */
      const end = (fault) => {
        this.#waiting.delete(id);
        signal?.removeEventListener("abort", cancel);
        if (isLast) this.#stop();
        if (fault) reject(fault);
        (fault ? writer.abort(fault) : writer.close()).catch(() => undefined);
      };
      const cancel = () => end(signal?.reason);
      signal?.addEventListener("abort", cancel);
      const response = new Response(readable);
      this.#waiting.set(id, ({ bytes, refusal }) => {
        if (!bytes) return end(refusal && new Error(refusal));
        writer.write(bytes).catch(() => undefined);
        resolve(response);
      });
      worker.postMessage({ id, ...request });
    });
  }
}
