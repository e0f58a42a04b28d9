// Turns what earscore 0.2's page kept into pieces. It had one history for all sources, under "work", an upload under
// "pending", and a take under "take/".

import { History } from "./history.js";
import { RETRIES, titleOf } from "./pieces.js";
import * as store from "./store.js";
import { asWav } from "./wav.js";

/** @typedef {{json: string, style: Record<string, string>, source: string}} Snapshot */

/** @type {Record<string, Piece["take"]>} */
const TAKES = { "Recording.wav": "microphone", "Keyboard.json": "keyboard" };

/**
 * Style and standing hints were kept beside the transcription, and are now in it.
 * @param {Snapshot} snapshot
 */
function textOf({ json, style: { shortest, swing, ...style } }) {
  return JSON.stringify({ ...JSON.parse(json), style, hints: shortest || swing ? [{ shortest, swing }] : [] });
}

/**
 * @param {string} id
 * @param {Snapshot[]} snapshots
 * @param {Snapshot} present
 */
function historyOf(id, snapshots, present) {
  const history = new History(id, textOf(snapshots[0]));
  for (const snapshot of snapshots.slice(1)) history.add(textOf(snapshot));
  if (snapshots.includes(present)) history.moveTo(snapshots.indexOf(present));
  return history;
}

/** @param {any[]} blocks  The microphone's samples, or the keyboard's notes. */
function takeOf(blocks) {
  const samples = blocks.filter((block) => block instanceof Blob);
  const played = blocks.filter((block) => !(block instanceof Blob));
  return [
    ...(samples.length ? [new File([asWav(samples)], "Recording.wav")] : []),
    ...played.map((notes) => new File([JSON.stringify({ title: "Keyboard", ...notes })], "Keyboard.json")),
  ];
}

/** One write does it all, so the old records go only once the new ones are there. */
export async function convertOldStorage() {
  const [work, pending, blocks] = await Promise.all([store.get("work"), store.get("pending"), store.getAll("take/")]);
  if (!work && !pending && !blocks.length) return;
  /** @type {Snapshot[]} */
  const snapshots = work?.history ?? [];
  const present = snapshots[work?.at];
  /** @type {Record<string, unknown>} */
  const entries = { work: undefined, pending: undefined };
  /** @type {(id: string, name: string, details: Partial<Piece>) => void} */
  const enter = (id, name, details) => {
    entries[`piece/${id}`] = { id, name, title: titleOf(name), take: TAKES[name], isWritten: false, ...details };
  };

  for (const source of new Set([...snapshots.map(({ source }) => source), ...(await store.keys("source/"))])) {
    const id = source.replace("source/", "");
    if (await store.get(`piece/${id}`)) continue;
    const name = (await store.get(source))?.name ?? "Untitled";
    const own = snapshots.filter((snapshot) => snapshot.source === source);
    if (own.length) {
      const history = historyOf(id, own, present);
      Object.assign(entries, history.changes, own.includes(present) && { open: id });
      enter(id, name, { isWritten: true, retries: 0, title: JSON.parse(history.text).title ?? "" });
    } else {
      enter(id, name, { retries: source === pending?.source ? RETRIES : 0 });
    }
  }
  for (const [index, file] of takeOf(blocks).entries()) {
    const id = String(Date.now() + index);
    entries[`source/${id}`] = file;
    enter(id, file.name, { retries: RETRIES });
  }
  await store.write(entries, ["take/"]);
}
