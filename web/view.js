// Keeps the score, the roll and the player on one place and one selection.

import { button, complain, element, input, menu, on, part } from "./dom.js";
import { identity } from "./edits.js";
import { Player } from "./player.js";
import { Roll } from "./roll.js";
import { Sheet } from "./sheet.js";
import * as store from "./store.js";

export class View extends EventTarget {
  player = new Player();
  roll = new Roll(element("roll", HTMLCanvasElement));
  sheet = new Sheet(part("score"));
  /** Indices of the bars that are looped. */
  #range = { first: 0, last: 0 };
  #isWaiting = false;
  /** @type {Engraved | undefined} */
  #shown;
  /** @type {string | undefined} */
  #source;

  /** @param {import("./work.js").Work} work */
  constructor(work) {
    super();
    this.work = work;
    work.addEventListener("busy", () => (part("score").ariaBusy = "true"));
    work.addEventListener("change", () => this.#showWork());
    this.player.addEventListener("move", () => this.#followPlayer());
    part("score").addEventListener("click", (event) => {
      const { bar, note } = this.sheet.find(event.target);
      if (note) this.select(note, event.shiftKey);
      else if (bar >= 0) this.goToBar(bar, event.shiftKey);
    });
    on(button("play"), "click", () => (this.player.isPlaying ? this.player.pause() : this.player.play()));
    on(menu("hear"), "change", () => this.player.set({ hear: menu("hear").value }));
    on(menu("speed"), "change", () => this.player.set({ speed: Number(menu("speed").value) }));
    on(input("loop"), "change", () => {
      if (this.bar < this.#range.first || this.bar > this.#range.last) this.goToBar(this.bar);
      this.mark();
    });
    on(input("bar"), "change", () => this.goToBar(Number(input("bar").value) - this.bars[0].number));
  }

  get bars() {
    return this.work.engraved?.bars ?? [];
  }

  /** The index of the bar that the cursor is in. */
  get bar() {
    return Math.max(
      0,
      this.bars.findLastIndex(({ start }) => start <= this.player.time + 0.06),
    );
  }

  get selectedNotes() {
    return this.work.engraved?.transcription.notes.filter((note) => this.roll.selected.has(identity(note))) ?? [];
  }

  /**
   * @param {number} index
   * @param {boolean} [extend]  From the bar that was gone to before.
   */
  goToBar(index, extend = false) {
    const bar = Math.max(0, Math.min(this.bars.length - 1, index));
    const anchor = extend ? this.#range.first : bar;
    this.#range = { first: Math.min(anchor, bar), last: Math.max(anchor, bar) };
    this.mark();
    this.player.seek(this.bars[this.#range.first].start - 0.04);
  }

  /**
   * @param {Note} note
   * @param {boolean} [extend]
   */
  select(note, extend = false) {
    if (!extend) this.roll.selected.clear();
    this.roll.selected.add(identity(note));
    if (!this.player.isPlaying) this.player.seek(note.onset);
    this.mark();
  }

  mark() {
    const [first, last] = [this.bars[this.#range.first], this.bars[this.#range.last]];
    this.player.loop =
      input("loop").checked && first && last ? { from: first.start - 0.04, to: last.end - 0.04 } : undefined;
    this.sheet.mark(this.roll.selected, this.#range.first, this.#range.last);
    this.roll.draw();
    this.dispatchEvent(new Event("mark"));
  }

  /** @param {boolean} isWaiting */
  setWaiting(isWaiting) {
    this.#isWaiting = isWaiting;
    this.player.pause();
    this.#showWork();
    if (isWaiting) this.showHeard([], 0);
  }

  /**
   * @param {Note[]} notes
   * @param {number} time
   */
  showHeard(notes, time) {
    this.roll.bars = [];
    this.roll.show(notes);
    this.roll.moveCursor(time);
  }

  #showWork() {
    const { engraved, now } = this.work;
    document.body.dataset.stage = this.#isWaiting ? "waiting" : engraved ? "score" : "empty";
    part("score").ariaBusy = "false";
    if (!engraved || this.#isWaiting) return;
    const { transcription, bars } = engraved;
    if (engraved !== this.#shown) this.sheet.show((this.#shown = engraved));
    this.roll.bars = bars.map((bar) => ({ ...bar, isDoubtful: transcription.doubtful_bars.includes(bar.number) }));
    this.roll.show(transcription.notes);
    this.player.load(transcription);
    if (now.source !== this.#source) {
      this.#source = now.source;
      this.roll.selected.clear();
      this.goToBar(0);
      store.get(now.source ?? "").then((file) => this.player.setSource(file), complain);
    }
    this.mark();
    this.#followPlayer();
  }

  #followPlayer() {
    if (this.#isWaiting || !this.bars.length) return;
    const { time, isPlaying } = this.player;
    button("play").textContent = isPlaying ? "Pause" : "Play";
    part("clock").textContent =
      `${Math.floor(time / 60)}:${(Math.floor((time % 60) * 10) / 10).toFixed(1).padStart(4, "0")}`;
    if (document.activeElement !== input("bar")) input("bar").value = String(this.bars[this.bar].number);
    this.roll.moveCursor(time);
    this.sheet.moveCursor(this.bar, time);
  }
}
