// Plays the source, the transcription or both, at any speed.

import { sound } from "./tone.js";

const LOOK_AHEAD = 0.25; // seconds
const TICK_EVERY = 30; // milliseconds

/** Says "move" when its time changes, and when it starts or stops. */
export class Player extends EventTarget {
  hear = "source";
  speed = 1;
  /** @type {{from: number, to: number} | undefined} */
  loop;
  isPlaying = false;
  /** @type {HTMLAudioElement | undefined} */
  #audio;
  /** @type {AudioContext | undefined} */
  #context;
  /** @type {AudioNode | undefined} */
  #out;
  /** @type {Sound[]} */
  #played = [];
  /** @type {Score["written"]} */
  #written = [];
  #end = 0;
  #origin = { time: 0, clock: 0 };
  #scheduled = 0;
  #timer = 0;

  /**
   * @param {Sound[]} played
   * @param {Score["written"]} written
   */
  load(played, written) {
    this.#played = played;
    this.#written = written;
    this.#end = played.reduce((end, note) => Math.max(end, note.offset), 0) + 1;
  }

  /** @param {HTMLAudioElement} [audio]  Without one, the source is the notes as they were played. */
  setSource(audio) {
    this.#interrupt(() => {
      if (this.#audio) URL.revokeObjectURL(this.#audio.src);
      this.#audio = audio;
    });
  }

  /** @param {Partial<Pick<Player, "hear" | "speed">>} settings */
  set(settings) {
    this.#interrupt(() => Object.assign(this, settings));
  }

  /** @param {number} time */
  seek(time) {
    this.#interrupt(() => (this.#origin.time = Math.max(0, time)));
  }

  get time() {
    if (!this.isPlaying) return this.#origin.time;
    const time = this.#freeTime;
    return this.loop ? Math.max(this.loop.from, Math.min(this.loop.to, time)) : time;
  }

  /** The recording's while it plays, and the clock's once it has ended. */
  get #freeTime() {
    if (this.#audio && !this.#audio.paused && !this.#audio.ended) return this.#audio.currentTime;
    return this.#origin.time + ((performance.now() - this.#origin.clock) / 1000) * this.speed;
  }

  play() {
    const { from, to } = this.loop ?? { from: 0, to: this.#end };
    const time = this.time < from || this.time >= to ? from : this.time;
    this.#context ??= new AudioContext();
    this.#out = new DynamicsCompressorNode(this.#context);
    this.#out.connect(this.#context.destination);
    this.#origin = { time, clock: performance.now() };
    this.#scheduled = time - 0.001;
    this.isPlaying = true;
    // Past its end, a recording would start again.
    if (this.#audio && this.hear !== "score" && time < this.#audio.duration) {
      Object.assign(this.#audio, { currentTime: time, playbackRate: this.speed });
      this.#audio.play().catch(() => {}); // a pause or a seek has overtaken it
    }
    this.#timer = setInterval(() => this.#tick(), TICK_EVERY);
    this.#schedule(time);
  }

  pause() {
    this.#silence();
    this.dispatchEvent(new Event("move"));
  }

  #silence() {
    this.#origin.time = this.time;
    this.isPlaying = false;
    clearInterval(this.#timer);
    this.#audio?.pause();
    this.#out?.disconnect();
  }

  /** @param {() => unknown} change */
  #interrupt(change) {
    const wasPlaying = this.isPlaying;
    this.#silence();
    change();
    if (wasPlaying) this.play();
    else this.dispatchEvent(new Event("move"));
  }

  #tick() {
    const time = this.#freeTime;
    this.#origin = { time, clock: performance.now() };
    if (this.loop && time >= this.loop.to) this.seek(this.loop.from);
    else if (!this.loop && time >= this.#end) this.pause();
    else this.#schedule(time);
  }

  /** @param {number} time */
  #schedule(time) {
    const until = Math.min(time + LOOK_AHEAD * this.speed, this.loop?.to ?? Infinity);
    const out = this.#out;
    /** @type {(note: Sound, start: number, end: number) => void} */
    const strike = (note, start, end) => {
      if (!out || start < this.#scheduled || start >= until) return;
      sound(out, note, out.context.currentTime + Math.max(0, start - time) / this.speed, (end - start) / this.speed);
    };
    this.#played.forEach((note, index) => {
      if (this.hear !== "source") strike(note, this.#written[index][0], this.#written[index][1]);
      if (this.hear !== "score" && !this.#audio) strike(note, note.onset, note.offset);
    });
    this.#scheduled = Math.max(this.#scheduled, until);
    this.dispatchEvent(new Event("move"));
  }
}
