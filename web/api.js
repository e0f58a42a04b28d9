// Requests to the core, wherever back-end.js finds it. A transcription travels as text, which the page never alters.

import { broken, readable, send } from "./back-end.js";
import { patched } from "./difference.js";

export { checkSize, Unreachable } from "./back-end.js";

/** @type {{text: string, digest: string}[]} The latest answers, which the program may still know by their digests. */
let answered = [];
const MOST_ANSWERED = 8;

/**
 * @param {string} path
 * @param {Record<string, string>} options
 * @param {Blob | string} body
 * @param {AbortSignal} [signal]
 */
async function post(path, options, body, signal) {
  const response = await send(path, options, body, signal);
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

/**
 * @param {Blob} file
 * @param {string} title
 * @param {(news: {heard?: Sound[], progress?: number, remark?: string}) => void} report
 * @param {AbortSignal} signal
 * @returns {Promise<string>}
 */
export async function transcribe(file, title, report, signal) {
  const response = await post("transcribe", { title }, await readable(file), signal);
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk; (chunk = await reader?.read().catch(() => undefined)) && !chunk.done;) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    for (const news of lines.map((line) => JSON.parse(line))) {
      if (news.error) throw new Error(news.error);
      if (news.transcription) return JSON.stringify(news.transcription);
      report(news);
    }
  }
  signal.throwIfAborted();
  throw broken();
}

/**
 * Applies the edits, all or none. Lines whose digest is in `have` come without their MusicXML.
 * @param {string} text
 * @param {{edits: Edit[], width: number, lines?: number[], have?: string[]}} request
 * @returns {Promise<{score: Score, text: string}>}
 */
export async function score(text, request) {
  const { digest } = answered.find((each) => each.text === text) ?? {};
  const body = digest ? JSON.stringify({ ...request, digest }) : `${JSON.stringify(request)}\n${text}`;
  const answer = await (await post("score", {}, body)).json();
  if (!answer.step) {
    answered = [];
    return score(text, request);
  }
  const edited = patched(text, answer.step.forward);
  answered = [{ text: edited, digest: answer.digest }, ...answered].slice(0, MOST_ANSWERED);
  return { score: answer, text: edited };
}

/**
 * @param {string} musicxml
 * @param {number} width  In staff spaces.
 */
export const engrave = async (musicxml, width) => (await post("engrave", { width: String(width) }, musicxml)).text();

/**
 * @param {string} text
 * @param {string} format
 * @param {Record<string, string>} options
 */
export const convert = async (text, format, options) => (await post(`export/${format}`, options, text)).blob();

/**
 * @param {string} text
 * @param {number} bar
 * @returns {Promise<{heading: string} & Record<string, Explanation>>}
 */
export const explain = async (text, bar) => (await post(`explain/${bar}`, {}, text)).json();

/**
 * @param {string} take
 * @param {Blob} samples
 * @returns {Promise<Sound[]>}
 */
export const hear = async (take, samples) => (await post(`hear/${take}`, {}, samples)).json();

/** @param {MidiMessage[]} messages */
export const midiFile = async (messages) => (await post("keyboard", {}, JSON.stringify(messages))).blob();

/**
 * @param {Blob} score
 * @param {AbortSignal} signal
 * @returns {Promise<string[]>}
 */
export const practicePages = async (score, signal) => (await (await post("pages", {}, score, signal)).json()).pages;

/**
 * @param {string} take
 * @param {Blob} score
 * @param {AbortSignal} signal
 */
export const beginFollowing = (take, score, signal) => post(`follow/${take}`, {}, score, signal);

/**
 * @param {string} take
 * @param {Blob | MidiMessage[]} block  What has been played since the call before.
 * @param {number} time
 * @returns {Promise<Place[]>}
 */
export async function follow(take, block, time) {
  if (block instanceof Blob) return (await post(`follow/${take}/sound`, {}, block)).json();
  return (await post(`follow/${take}/keys`, { now: time.toFixed(3) }, JSON.stringify(block))).json();
}

/**
 * @param {string} path
 * @param {File[]} files
 * @param {AbortSignal} signal
 */
async function postFiles(path, files, signal) {
  const blobs = await Promise.all(files.map(readable));
  const listing = files.map(({ name }, index) => ({ name, size: blobs[index].size }));
  return post(path, { files: JSON.stringify(listing) }, new Blob(blobs), signal);
}

/**
 * @param {File[]} files  Takes, and then the score.
 * @param {AbortSignal} signal
 * @returns {Promise<Review>}
 */
export const review = async (files, signal) => (await postFiles("review", files, signal)).json();

/**
 * @param {File[]} files  As for `review`.
 * @param {AbortSignal} signal
 */
export const reviewAsPdf = async (files, signal) => (await postFiles("review/pdf", files, signal)).blob();
