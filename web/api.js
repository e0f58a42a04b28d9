// Requests to the earscore program.

export class Unreachable extends Error {}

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
 * @param {string} path
 * @param {Options} options
 * @param {Blob | string} body
 * @param {AbortSignal} [signal]
 */
async function post(path, options, body, signal) {
  const address = `api/${path}?${new URLSearchParams(options)}`;
  const headers = { "Content-Type": "application/octet-stream" };
  const response = await fetch(address, { method: "POST", headers, body, signal }).catch(async (error) => {
    if (signal?.aborted) throw error;
    await checkSize(path, new Blob([body]));
    throw new Unreachable("earscore is not running. Start it again with “earscore serve”; your work is kept.");
  });
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

/**
 * @param {Blob} file
 * @param {string} title
 * @param {(news: {heard?: Note[], progress?: number, remark?: string}) => void} report
 * @param {AbortSignal} signal
 * @returns {Promise<Transcription>}
 */
export async function transcribe(file, title, report, signal) {
  const response = await post("transcribe", { title }, file, signal);
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece; reader && !(piece = await reader.read()).done;) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop() ?? "";
    for (const news of lines.map((line) => JSON.parse(line))) {
      if (news.error) throw new Error(news.error);
      if (news.transcription) return news.transcription;
      report(news);
    }
  }
  throw new Unreachable("earscore stopped before it had finished. Start it again, and reload this page.");
}

/**
 * @param {string} json
 * @param {Options} options
 * @returns {Promise<Engraved>}
 */
export const engrave = async (json, options) => (await post("score", options, json)).json();

/**
 * @param {string} json
 * @param {string} format
 * @param {Options} options
 */
export const convert = async (json, format, options) => (await post(`export/${format}`, options, json)).blob();

/**
 * @param {string} json
 * @param {number} bar
 * @returns {Promise<Record<string, string>>}
 */
export const explain = async (json, bar) => (await post(`explain/${bar}`, {}, json)).json();

/**
 * @param {string} take
 * @param {Blob} samples
 * @returns {Promise<Note[]>}
 */
export const hear = async (take, samples) => (await post(`hear/${take}`, {}, samples)).json();
