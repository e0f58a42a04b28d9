// Records the microphone, and has it heard as it comes.

import * as api from "./api.js";
import { tellAlso } from "./dom.js";
import { SAMPLE_RATE } from "./wav.js";

const BLOCK_EVERY = 250; // milliseconds
const METER_RANGE = 60; // decibels

/** @param {MediaStream} stream */
async function tapOf(stream) {
  const context = new AudioContext({ sampleRate: SAMPLE_RATE });
  await context.audioWorklet.addModule("microphone-worklet.js");
  const tap = new AudioWorkletNode(context, "microphone", {
    numberOfOutputs: 0,
    channelCount: 1,
    channelCountMode: "explicit",
  });
  context.createMediaStreamSource(stream).connect(tap);
  return { context, port: tap.port };
}

/** @type {Recorder} */
export async function recordMicrophone(observer) {
  // Speech processing would take held notes for noise.
  const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
  const stream = await navigator.mediaDevices.getUserMedia({ audio }).catch(() => {
    throw new Error("No microphone can be used. Connect one, and allow this page to use it.");
  });
  const release = () => stream.getTracks().forEach((track) => track.stop());
  const { context, port } = await tapOf(stream).catch((cause) => {
    release();
    throw new Error("Recording cannot start. See that earscore is running, and the browser up to date.", { cause });
  });
  stream.getTracks()[0].onended = () => tellAlso("The microphone has gone. Press Stop to keep what was recorded.");

  const take = String(Date.now());
  /** @type {Float32Array<ArrayBuffer>[]} */
  const fresh = [];
  /** @type {Map<string, Sound>} */
  const heard = new Map();
  let time = 0;
  let isListening = Boolean(observer.show);
  let hearing = Promise.resolve();
  /** @type {(samples: Blob, end: number) => Promise<void>} */
  const hear = async (samples, end) => {
    if (!isListening) return;
    try {
      for (const note of await api.hear(take, samples)) heard.set(`${note.onset} ${note.pitch}`, note);
      if (isListening) observer.show?.([...heard.values()], end);
    } catch {
      isListening = false; // after a gap, the notes would be shown at the wrong times
      tellAlso("earscore does not answer, so no notes are shown. The recording goes on, and is kept.");
    }
  };
  const flush = () => {
    if (!fresh.length) return;
    const peak = Math.max(...fresh.map((samples) => Math.max(...samples.map(Math.abs))));
    const samples = new Blob(fresh.splice(0));
    const end = (time += samples.size / Float32Array.BYTES_PER_ELEMENT / SAMPLE_RATE);
    observer.keep(samples);
    observer.meter(time, Math.max(0, 1 + (20 * Math.log10(peak)) / METER_RANGE));
    hearing = hearing.then(() => hear(samples, end));
  };
  port.onmessage = ({ data }) => fresh.push(data);
  const timer = setInterval(flush, observer.every ?? BLOCK_EVERY);
  return async () => {
    clearInterval(timer);
    isListening = false;
    release();
    await context.close();
    flush();
  };
}
