// Recording from the microphone or a MIDI keyboard. A take is stored as it comes, so that a crash loses none of it.

import * as api from "./api.js";
import { complain } from "./dom.js";
import { sound } from "./player.js";
import * as store from "./store.js";

const RATE = 16000; // what earscore hears
const STORE_EVERY = 250; // milliseconds

/** @typedef {(notes: Note[], time: number) => void} Display */
/** @typedef {() => Promise<void>} Stop */

/** @param {Blob} samples  32-bit floats. */
function asWav(samples) {
  const text = (/** @type {string} */ letters) => new TextEncoder().encode(letters);
  const format = [
    new Uint32Array([16]),
    new Uint16Array([3, 1]),
    new Uint32Array([RATE, 4 * RATE]),
    new Uint16Array([4, 32]),
  ];
  const head = [text("RIFF"), new Uint32Array([samples.size + 36]), text("WAVEfmt "), ...format, text("data")];
  return new Blob([...head, new Uint32Array([samples.size]), samples], { type: "audio/wav" });
}

/** The take that was last recorded and not yet transcribed, as a file. */
export async function storedTake() {
  const pieces = await store.getAll("take/");
  if (!pieces.length) return undefined;
  if (pieces[0] instanceof Blob) return new File([asWav(new Blob(pieces))], "Recording.wav");
  return new File([JSON.stringify({ title: "Keyboard", ...pieces[0] })], "Keyboard.json");
}

/**
 * @param {Display} display
 * @returns {Promise<Stop>}
 */
export async function recordMicrophone(display) {
  // Speech processing would take held notes for noise.
  const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
  const stream = await navigator.mediaDevices.getUserMedia({ audio }).catch(() => {
    throw new Error("No microphone can be used. Connect one, and allow this page to use it.");
  });
  const context = new AudioContext({ sampleRate: RATE });
  await context.audioWorklet.addModule("microphone-worklet.js");
  const tap = new AudioWorkletNode(context, "microphone", {
    numberOfOutputs: 0,
    channelCount: 1,
    channelCountMode: "explicit",
  });
  context.createMediaStreamSource(stream).connect(tap);

  const take = String(Date.now());
  /** @type {Float32Array<ArrayBuffer>[]} */
  const blocks = [];
  /** @type {Map<string, Note>} */
  const heard = new Map();
  let length = 0;
  let hearing = Promise.resolve();
  tap.port.onmessage = ({ data }) => blocks.push(data);
  const flush = async () => {
    const samples = new Blob(blocks.splice(0));
    if (!samples.size) return;
    length += samples.size / 4;
    hearing = hearing
      .then(async () => {
        for (const note of await api.hear(take, samples)) heard.set(`${note.onset} ${note.pitch}`, note);
        display([...heard.values()], length / RATE);
      })
      .catch(complain);
    await store.put(`take/${String(length).padStart(12, "0")}`, samples);
  };
  const timer = setInterval(() => flush().catch(complain), STORE_EVERY);
  return async () => {
    clearInterval(timer);
    for (const track of stream.getTracks()) track.stop();
    await Promise.all([context.close(), flush()]);
    await hearing;
  };
}

/**
 * @param {Display} display
 * @returns {Promise<Stop>}
 */
export async function recordKeyboard(display) {
  if (!navigator.requestMIDIAccess)
    throw new Error("This browser cannot use a MIDI keyboard. Chrome, Edge and Firefox can.");
  const { inputs } = await navigator.requestMIDIAccess().catch(() => {
    throw new Error("This page is not allowed to use MIDI devices. Allow it in the browser's settings.");
  });
  if (!inputs.size) throw new Error("No MIDI keyboard was found. Connect one, and try again.");

  const speakers = new AudioContext();
  const began = performance.now();
  /** @type {Pick<Transcription, "notes" | "pedal">} */
  const take = { notes: [], pedal: [] };
  /** @type {Map<number, Note>} */
  const held = new Map();
  /** @type {{down: number, up: number} | undefined} */
  let pedal;
  const lengthen = (/** @type {number} */ time) => {
    for (const note of held.values()) note.offset = Math.max(note.onset, time);
    if (pedal) pedal.up = time;
  };
  /** @param {MIDIMessageEvent} event */
  const receive = ({ data, timeStamp }) => {
    const [status = 0, key = 0, value = 0] = data ?? [];
    const [kind, time] = [status >> 4, Math.max(0, timeStamp - began) / 1000];
    lengthen(time);
    if (kind === 8 || kind === 9) held.delete(key);
    if (kind === 9 && value > 0 && status !== 0x99) {
      const note = { onset: time, offset: time, pitch: key, velocity: value };
      take.notes.push(note);
      held.set(key, note);
      sound(speakers.destination, note, speakers.currentTime, 0.3);
    }
    if (kind === 11 && key === 64 && value < 64) pedal = undefined;
    if (kind === 11 && key === 64 && value >= 64 && !pedal) take.pedal.push((pedal = { down: time, up: time }));
  };
  const flush = async () => {
    const time = (performance.now() - began) / 1000;
    lengthen(time);
    display(take.notes, time);
    if (take.notes.length) await store.put("take/keyboard", take);
  };
  for (const input of inputs.values()) input.onmidimessage = receive;
  const timer = setInterval(() => flush().catch(complain), STORE_EVERY);
  return async () => {
    clearInterval(timer);
    for (const input of inputs.values()) input.onmidimessage = null;
    await Promise.all([speakers.close(), flush()]);
  };
}
