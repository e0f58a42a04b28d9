// The piano roll: twelve seconds or so round the cursor.

import { identity } from "./edits.js";

export const DOUBTFUL = 0.7;
const PIXELS_A_SECOND = 90;
const COLOURS = { right: "#0064b4", left: "#c85000", doubtful: "#c4007a", selected: "#008a3e" };

export class Roll {
  /** @type {Note[]} */
  notes = [];
  /** @type {(Bar & {isDoubtful: boolean})[]} */
  bars = [];
  /** @type {Beat[]} */
  taps = [];
  /** @type {Set<string>} */
  selected = new Set();
  /** What the selection is being dragged by. */
  drag = { seconds: 0, semitones: 0 };
  cursor = 0;
  #left = 0;
  #lowest = 48;
  #highest = 84;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    new ResizeObserver(() => this.draw()).observe(canvas);
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.#left = Math.max(-0.5, this.#left + (event.deltaX + event.deltaY) / PIXELS_A_SECOND);
      this.draw();
    });
  }

  /** @param {Note[]} notes */
  show(notes) {
    this.notes = notes;
    this.#lowest = notes.reduce((lowest, note) => Math.min(lowest, note.pitch), 55) - 2;
    this.#highest = notes.reduce((highest, note) => Math.max(highest, note.pitch), 76) + 3;
    this.draw();
  }

  /** @param {number} time  The roll turns its page to keep this in view. */
  moveCursor(time) {
    const span = this.canvas.clientWidth / PIXELS_A_SECOND;
    if (time < this.#left || time > this.#left + 0.92 * span) this.#left = time - 0.08 * span;
    this.cursor = time;
    this.draw();
  }

  /** @param {MouseEvent} event */
  placeOf(event) {
    const time = Math.max(0, this.#left + event.offsetX / PIXELS_A_SECOND);
    const exact = this.#highest - event.offsetY / this.#keyHeight + 0.5;
    const miss = (/** @type {Note} */ note) => Math.abs(note.pitch - exact);
    const near = this.notes.filter((note) => time > note.onset - 0.03 && time < note.offset + 0.03 && miss(note) < 1.2);
    return { time, pitch: Math.round(exact), note: near.sort((a, b) => miss(a) - miss(b)).at(0) };
  }

  get #keyHeight() {
    return this.canvas.clientHeight / (this.#highest - this.#lowest + 1);
  }

  draw() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    this.canvas.width = width * devicePixelRatio;
    this.canvas.height = height * devicePixelRatio;
    const pen = this.canvas.getContext("2d");
    if (!pen) return;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "10px system-ui, sans-serif";
    const key = this.#keyHeight;
    const x = (/** @type {number} */ time) => (time - this.#left) * PIXELS_A_SECOND;
    const y = (/** @type {number} */ pitch) => (this.#highest - pitch) * key;
    /** @type {(colour: string, ...box: [number, number, number, number]) => void} */
    const fill = (colour, ...box) => {
      pen.fillStyle = colour;
      if (box[0] < width && box[0] + box[2] > 0) pen.fillRect(...box);
    };

    for (let pitch = this.#lowest; pitch <= this.#highest; pitch++) {
      fill([1, 3, 6, 8, 10].includes(pitch % 12) ? "#f1f3f6" : "white", 0, y(pitch), width, key);
    }
    for (const bar of this.bars.filter(({ start, end }) => x(end) > 0 && x(start) < width)) {
      if (bar.isDoubtful) fill("#c4007a12", x(bar.start), 0, x(bar.end) - x(bar.start), height);
      fill("#59636e", x(bar.start), 0, 0.6, height);
      pen.fillText(String(bar.number), x(bar.start) + 3, 10);
    }
    for (const note of this.notes.filter(({ onset, offset }) => x(offset) > -width && x(onset) < 2 * width)) {
      const isSelected = this.selected.has(identity(note));
      const { seconds, semitones } = isSelected ? this.drag : { seconds: 0, semitones: 0 };
      const kind = isSelected ? "selected" : (note.confidence ?? 1) < DOUBTFUL ? "doubtful" : (note.hand ?? "right");
      const length = Math.max(4, (note.offset - note.onset) * PIXELS_A_SECOND - 1);
      fill(COLOURS[kind], x(note.onset + seconds), y(note.pitch + semitones), length, Math.max(3, key));
    }
    for (const tap of this.taps) fill(COLOURS.selected, x(tap.time) - 1, height - (tap.downbeat ? 24 : 12), 2, 24);
    fill("#1d2329", x(this.cursor) - 1, 0, 2, height);
    for (let pitch = 12 * Math.ceil(this.#lowest / 12); pitch < this.#highest; pitch += 12) {
      pen.fillText(`C${pitch / 12 - 1}`, 3, y(pitch) + key);
    }
  }
}
