// The piano roll: a window on the notes as they were played.

export const DOUBTFUL = 0.7;
const SCALES = { least: 15, usual: 90, most: 600 }; // pixels a second
const COLOURS = { right: "#0064b4", left: "#c85000", doubtful: "#c4007a", selected: "#008a3e" };
const LEAST_RANGE = { lowest: 53, highest: 79 };
const MARGIN = 3; // semitones beyond the notes
const BLACK_KEYS = [1, 3, 6, 8, 10];

export class Roll {
  /** @type {Sound[]} */
  notes = [];
  /** @type {Bar[]} */
  bars = [];
  /** @type {Tap[]} */
  taps = [];
  /** @type {Set<number | undefined>} */
  selected = new Set();
  /** What the selection is being dragged by. */
  drag = { seconds: 0, semitones: 0 };
  /** While a hand is on the roll, it does not turn its page. */
  isHeld = false;
  #cursor = 0;
  #left = 0;
  #scale = SCALES.usual;
  #end = 0;
  #lowest = LEAST_RANGE.lowest;
  #highest = LEAST_RANGE.highest;
  #margin = MARGIN;
  #isDue = false;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    new ResizeObserver(() => this.#paint()).observe(canvas);
  }

  /** Forgets the range of pitches, for another piece. */
  clear() {
    this.#lowest = LEAST_RANGE.lowest;
    this.#highest = LEAST_RANGE.highest;
    this.#margin = MARGIN;
  }

  /**
   * @param {Sound[]} notes
   * @param {Bar[]} bars
   */
  show(notes, bars) {
    this.notes = notes;
    this.bars = bars;
    // The range grows only when it must, so that a note stays under the pointer that has put it there.
    const lowest = notes.reduce((least, note) => Math.min(least, note.pitch), Infinity);
    const highest = notes.reduce((most, note) => Math.max(most, note.pitch), -Infinity);
    if (lowest < this.#lowest + this.#margin) this.#lowest = lowest - MARGIN;
    if (highest > this.#highest - this.#margin) this.#highest = highest + MARGIN;
    this.#margin = 0;
    this.#end = notes.reduce((end, note) => Math.max(end, note.offset), 0);
    this.draw();
  }

  /** @param {number} time  If it is a new one, the roll turns its page to keep it in view. */
  moveCursor(time) {
    if (time === this.#cursor) return;
    const span = this.canvas.clientWidth / this.#scale;
    const isInView = time >= this.#left && time <= this.#left + 0.92 * span;
    if (!isInView && !this.isHeld) this.#left = time - 0.08 * span;
    this.#cursor = time;
    this.draw();
  }

  /** @param {number} pixels */
  scroll(pixels) {
    this.#left = Math.max(Math.min(this.#left, -0.5), Math.min(this.#end, this.#left + pixels / this.#scale));
    this.draw();
  }

  /**
   * @param {number} factor
   * @param {number} x  What lies here stays here.
   */
  zoom(factor, x) {
    const time = this.#left + x / this.#scale;
    this.#scale = Math.max(SCALES.least, Math.min(SCALES.most, this.#scale * factor));
    this.#left = time - x / this.#scale;
    this.draw();
  }

  /**
   * @param {{offsetX: number, offsetY: number}} point
   * @param {number} [reach]  How many pixels a note may be missed by.
   */
  placeOf({ offsetX, offsetY }, reach = 3) {
    const time = Math.max(0, this.#left + offsetX / this.#scale);
    const exact = this.#highest - offsetY / this.#keyHeight + 0.5;
    const miss = (/** @type {Sound} */ { onset, offset, pitch }) =>
      Math.hypot(
        Math.max(0, onset - time, time - offset) * this.#scale,
        Math.max(0, Math.abs(pitch - exact) - 0.5) * this.#keyHeight,
      );
    const near = this.notes.filter((note) => miss(note) <= reach);
    return { time, pitch: Math.round(exact), note: near.sort((a, b) => miss(a) - miss(b)).at(0) };
  }

  /** At the next frame, however often it is asked for. */
  draw() {
    if (this.#isDue) return;
    this.#isDue = true;
    requestAnimationFrame(() => {
      this.#isDue = false;
      this.#paint();
    });
  }

  get #keyHeight() {
    return this.canvas.clientHeight / (this.#highest - this.#lowest + 1);
  }

  #paint() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const size = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
    if (this.canvas.width !== size.width || this.canvas.height !== size.height) Object.assign(this.canvas, size);
    const pen = this.canvas.getContext("2d");
    if (!pen) return;
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.font = "10px system-ui, sans-serif";
    const key = this.#keyHeight;
    const x = (/** @type {number} */ time) => (time - this.#left) * this.#scale;
    const y = (/** @type {number} */ pitch) => (this.#highest - pitch) * key;
    /** @type {(colour: string, ...box: [number, number, number, number]) => void} */
    const fill = (colour, ...box) => {
      pen.fillStyle = colour;
      if (box[0] < width && box[0] + box[2] > 0) pen.fillRect(...box);
    };

    fill("white", 0, 0, width, height);
    for (let pitch = this.#lowest; pitch <= this.#highest; pitch++) {
      if (BLACK_KEYS.includes(pitch % 12)) fill("#f1f3f6", 0, y(pitch), width, key);
    }
    for (const bar of this.bars.filter(({ start, end }) => x(end) > 0 && x(start) < width)) {
      if (bar.doubtful) fill("#c4007a12", x(bar.start), 0, x(bar.end) - x(bar.start), height);
      fill("#59636e", x(bar.start), 0, 0.6, height);
      pen.fillText(String(bar.number), x(bar.start) + 3, 10);
    }
    for (const note of this.notes.filter(({ onset, offset }) => x(offset) > -width && x(onset) < 2 * width)) {
      const isSelected = this.selected.has(note.id);
      const { seconds, semitones } = isSelected ? this.drag : { seconds: 0, semitones: 0 };
      const kind = isSelected ? "selected" : (note.confidence ?? 1) < DOUBTFUL ? "doubtful" : (note.hand ?? "right");
      const length = Math.max(4, (note.offset - note.onset) * this.#scale - 1);
      fill(COLOURS[kind], x(note.onset + seconds), y(note.pitch + semitones), length, Math.max(3, key));
    }
    for (const tap of this.taps) fill(COLOURS.selected, x(tap.time) - 1, height - (tap.downbeat ? 24 : 12), 2, 24);
    fill("#1d2329", x(this.#cursor) - 1, 0, 2, height);
    for (let pitch = 12 * Math.ceil(this.#lowest / 12); pitch < this.#highest; pitch += 12) {
      pen.fillText(`C${pitch / 12 - 1}`, 3, y(pitch) + key);
    }
  }
}
