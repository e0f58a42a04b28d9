// Plays the source, the transcription or both, at any speed.

import { fraction, timeAt } from "./edits.js";

const LOOK_AHEAD = 0.25; // seconds

/**
 * The notes at their written places, on the beats that were played. Ornaments keep their own times.
 * @param {Transcription} transcription
 * @returns {Note[]}
 */
function asWritten({ notes, beats }) {
  return notes.map((note) => {
    const [position, value] = [fraction(note.position), fraction(note.value)];
    return value ? { ...note, onset: timeAt(beats, position), offset: timeAt(beats, position + value) } : note;
  });
}

/**
 * @param {AudioNode} out
 * @param {Note} note
 * @param {number} start  On the audio clock.
 * @param {number} length
 */
export function sound(out, note, start, length) {
  const { context } = out;
  const tone = new OscillatorNode(context, {
    frequency: 440 * 2 ** ((note.pitch - 69) / 12),
    periodicWave: new PeriodicWave(context, { imag: [0, 1, 0.55, 0.3, 0.2, 0.1, 0.06, 0.03] }),
  });
  const loudness = new GainNode(context, { gain: 0 });
  loudness.gain.setTargetAtTime(0.03 + 0.17 * ((note.velocity ?? 64) / 127) ** 2, start, 0.002);
  loudness.gain.setTargetAtTime(0, start + 0.015, 0.9 * 2 ** ((60 - note.pitch) / 30));
  loudness.gain.setTargetAtTime(0, start + Math.max(0.06, length), 0.04);
  tone.connect(loudness).connect(out);
  tone.start(start);
  tone.stop(start + length + 0.4);
}

export class Player extends EventTarget {
  hear = "source";
  speed = 1;
  /** @type {{from: number, to: number} | undefined} */
  loop;
  isPlaying = false;
  #audio = new Audio();
  /** @type {AudioContext | undefined} */
  #context;
  /** @type {AudioNode | undefined} */
  #out;
  /** @type {{played: Note[], written: Note[]}} */
  #notes = { played: [], written: [] };
  #end = 0;
  #origin = { time: 0, clock: 0 };
  #scheduled = 0;
  #timer = 0;

  /** @param {Transcription} transcription */
  load(transcription) {
    this.#notes = { played: transcription.notes, written: asWritten(transcription) };
    this.#end = transcription.notes.reduce((end, note) => Math.max(end, note.offset), 0) + 1;
  }

  /** @param {Blob} [file]  If the browser cannot play it, as with MIDI, the source is the notes as they were played. */
  setSource(file) {
    this.pause();
    URL.revokeObjectURL(this.#audio.src);
    this.#audio = file ? new Audio(URL.createObjectURL(file)) : new Audio();
  }

  get #followsAudio() {
    return this.hear !== "score" && this.#audio.src !== "" && !this.#audio.error;
  }

  get time() {
    if (!this.isPlaying) return this.#origin.time;
    if (!this.#audio.paused) return this.#audio.currentTime;
    return this.#origin.time + ((performance.now() - this.#origin.clock) / 1000) * this.speed;
  }

  /** @param {number} time */
  seek(time) {
    const wasPlaying = this.isPlaying;
    this.pause();
    this.#origin.time = Math.max(0, time);
    if (wasPlaying) this.play();
    this.dispatchEvent(new Event("move"));
  }

  /** @param {Partial<Pick<Player, "hear" | "speed">>} settings */
  set(settings) {
    const { time } = this;
    Object.assign(this, settings);
    this.seek(time);
  }

  play() {
    this.#context ??= new AudioContext();
    this.#out = new DynamicsCompressorNode(this.#context);
    this.#out.connect(this.#context.destination);
    this.#origin = { time: this.time >= this.#end ? 0 : this.time, clock: performance.now() };
    this.#scheduled = this.#origin.time - 0.001;
    this.isPlaying = true;
    if (this.#followsAudio) {
      Object.assign(this.#audio, { currentTime: this.#origin.time, playbackRate: this.speed });
      this.#audio.play().catch(() => {}); // a pause or a seek has overtaken it
    }
    this.#timer = setInterval(() => this.#tick(), 30);
    this.#tick();
  }

  pause() {
    this.#origin.time = this.time;
    this.isPlaying = false;
    clearInterval(this.#timer);
    this.#audio.pause();
    this.#out?.disconnect();
    this.dispatchEvent(new Event("move"));
  }

  #tick() {
    const { time } = this;
    if (this.loop && time >= this.loop.to) return this.seek(this.loop.from);
    if (time >= this.#end) return this.pause();
    const until = Math.min(time + LOOK_AHEAD * this.speed, this.loop?.to ?? Infinity);
    const { played, written } = this.#notes;
    const voices = [this.hear !== "source" && written, this.hear !== "score" && !this.#followsAudio && played];
    for (const note of voices.flatMap((notes) =>
      notes ? notes.filter(({ onset }) => onset >= this.#scheduled && onset < until) : [],
    )) {
      const start = (this.#context?.currentTime ?? 0) + Math.max(0, note.onset - time) / this.speed;
      if (this.#out) sound(this.#out, note, start, (note.offset - note.onset) / this.speed);
    }
    this.#scheduled = Math.max(this.#scheduled, until);
    this.dispatchEvent(new Event("move"));
  }
}
