// Records a MIDI keyboard's messages as they are. What they mean is the program's business; the notes that are shown
// and sounded meanwhile are only a sketch.

import { sound } from "./tone.js";

const BLOCK_EVERY = 250; // milliseconds
const [NOTE_OFF, NOTE_ON, SYSTEM] = [0x80, 0x90, 0xf0];

/** @type {Recorder} */
export async function recordKeyboard(observer) {
  if (!navigator.requestMIDIAccess)
    throw new Error("This browser cannot use a MIDI keyboard. Chrome, Edge and Firefox can.");
  const access = await navigator.requestMIDIAccess().catch(() => {
    throw new Error("This page is not allowed to use MIDI devices. Allow it in the browser's settings.");
  });
  if (!access.inputs.size) throw new Error("No MIDI keyboard was found. Connect one, and try again.");

  const speakers = new AudioContext();
  const began = performance.now();
  /** @type {MidiMessage[]} */
  const fresh = [];
  /** @type {Sound[]} */
  const notes = [];
  /** @type {Map<number, Sound>} */
  const held = new Map();
  let loudest = 0;
  const lengthen = (/** @type {number} */ time) => held.forEach((note) => (note.offset = Math.max(note.onset, time)));
  /** @param {MIDIMessageEvent} event */
  const receive = ({ data, timeStamp }) => {
    const [status = SYSTEM, key = 0, value = 0] = data ?? [];
    if (status >= SYSTEM) return; // a clock ticks dozens of times a second
    const [kind, time] = [status & 0xf0, Math.max(0, timeStamp - began) / 1000];
    fresh.push([time, status, key, value]);
    lengthen(time);
    if (kind === NOTE_OFF || (kind === NOTE_ON && value === 0)) held.delete(key);
    else if (kind === NOTE_ON && !held.has(key)) {
      const note = { onset: time, offset: time, pitch: key, velocity: value };
      notes.push(note);
      held.set(key, note);
      loudest = Math.max(loudest, value);
      sound(speakers.destination, note, speakers.currentTime, 0.3);
    }
  };
  const flush = () => {
    const time = (performance.now() - began) / 1000;
    lengthen(time);
    if (notes.length && fresh.length) observer.keep(fresh.splice(0));
    observer.meter(time, loudest / 127);
    observer.show?.(notes, time);
    loudest = 0;
  };
  const listen = (/** @type {typeof receive | null} */ listener) =>
    access.inputs.forEach((input) => (input.onmidimessage = listener));
  listen(receive);
  access.onstatechange = () => listen(receive); // a cable that was pulled and put back
  const timer = setInterval(flush, observer.every ?? BLOCK_EVERY);
  return async () => {
    clearInterval(timer);
    access.onstatechange = null;
    listen(null);
    flush();
    speakers.close();
  };
}
