// Records a take, and has the program say where in the score it is.

import * as api from "./api.js";
import { button, element, tellAlso } from "./dom.js";
import { TAKES, aborted } from "./intake.js";

const SEND_EVERY = 40; // milliseconds
const STORE_EVERY = 0.25; // seconds

/** @typedef {Blob | MidiMessage[]} Block */

/** @param {Block[]} blocks  All of one kind. */
const joined = (blocks) =>
  blocks[0] instanceof Blob ? new Blob(/** @type {Blob[]} */ (blocks)) : /** @type {MidiMessage[][]} */ (blocks).flat();

/**
 * Until End take is pressed, or the signal comes. The take is stored as it goes, and is none if nothing was played.
 * @param {keyof TAKES} kind
 * @param {object} practice
 * @param {Blob} practice.score
 * @param {AbortSignal} practice.signal
 * @param {(name: string) => Piece} practice.create
 * @param {(take: Piece, block: Block) => unknown} practice.extend
 * @param {() => void} practice.started
 * @param {(place: Place) => void} practice.moved
 */
export async function recordFollowed(kind, { score, signal, create, extend, started, moved }) {
  const id = String(Date.now());
  await api.beginFollowing(id, score, signal);
  /** @type {Piece | undefined} */
  let take;
  /** @type {Block[][]} */
  const [unsent, unstored] = [[], []];
  let [storedAt, isFollowed, isAsking, isKept] = [0, true, false, true];
  const store = () =>
    isKept && unstored.length && extend((take ??= create(TAKES[kind].name)), joined(unstored.splice(0)));
  /** @param {number} time */
  const ask = async (time) => {
    if (!isFollowed || isAsking) return;
    isAsking = true;
    try {
      for (const place of await api.follow(id, joined(unsent.splice(0)), time)) if (isFollowed) moved(place);
    } catch {
      if (isFollowed) tellAlso("earscore does not answer, so the cursor stands still. The take goes on, and is kept.");
      isFollowed = false;
    }
    isAsking = false;
  };
  const starting = TAKES[kind].record({
    every: SEND_EVERY,
    keep: (block) => {
      unstored.push(block);
      if (isFollowed) unsent.push(block);
    },
    meter: (time, level) => {
      element("practice-level", HTMLMeterElement).value = level;
      ask(time);
      if (time < storedAt + STORE_EVERY) return;
      storedAt = time;
      store();
    },
  });
  // The browser's question may never be answered.
  const stop = await Promise.race([starting, aborted(signal)]);
  if (!stop) {
    isFollowed = isKept = false;
    return void starting.then((late) => late()).catch(() => {});
  }
  started();
  const ended = new Promise((resolve) => button("end-take").addEventListener("click", resolve, { once: true, signal }));
  await Promise.race([ended, aborted(signal)]);
  isFollowed = false;
  await stop();
  store();
  return take;
}
