// Keeps the score, the roll and the player on one place and one selection.

import { element, input, on, part } from "./dom.js";
import { Player } from "./player.js";
import { Roll } from "./roll.js";
import { Sheet } from "./sheet.js";

const LEAD = 0.04; // seconds by which a bar is entered early, since its first chord may be
const TOLERANCE = 0.06; // a time so little before a bar line counts as after it

/**
 * Bars are held by their times, because an edit may number them anew.
 * @typedef {{from: number, to?: number}} Stretch
 */

/** Says "piece" when another piece is shown, and "mark" when the score, the chosen bars or the selection change. */
export class View extends EventTarget {
  player = new Player();
  roll = new Roll(element("roll", HTMLCanvasElement));
  sheet = new Sheet(part("score"), part("lines"));
  /** @type {Set<number>} Ids. A new choice makes a new set, so an edit that waits keeps the notes it was meant for. */
  selected = new Set();
  /** @type {Required<Stretch> | undefined} Shift-clicked or looped. */
  #range;
  /** @type {Stretch | undefined} */
  #scope;
  #markedBar = -1;
  #isWaiting = false;
  /** @type {Piece | undefined} */
  #piece;

  /** @param {import("./work.js").Work} work */
  constructor(work) {
    super();
    this.work = work;
    on(work, "change", () => this.#showWork());
    on(work, "busy", () => {
      this.sheet.isYielding = work.isBusy;
      if (!work.isBusy) this.sheet.engrave();
      this.#showBusy();
      this.dispatchEvent(new Event("mark"));
    });
    on(this.sheet, "draw", () => {
      this.sheet.moveCursor(this.bar, this.player.time);
      this.#showBusy();
    });
    on(this.player, "move", () => this.#followPlayer());
    part("score").addEventListener("click", (event) => {
      const { bar, id } = this.sheet.find(event);
      if (id !== undefined) this.select(id, event.shiftKey);
      else if (bar !== undefined) this.goToBar(bar, event.shiftKey || input("extend").checked);
    });
    on(input("loop"), "change", () => {
      const { first, last } = this.chosen;
      const isInside = this.bar >= first && this.bar <= last;
      this.chooseBars(first, last, !isInside && input("loop").checked);
    });
  }

  get bars() {
    return this.work.now?.score.bars ?? [];
  }

  /** The index of the bar that the cursor is in. A loop's last instant is not yet the next bar. */
  get bar() {
    const bar = this.barAt(this.player.time);
    return this.player.loop ? Math.min(bar, this.chosen.last) : bar;
  }

  /** The indices of the bars that are marked. */
  get chosen() {
    return this.indicesOf(this.#range ?? { from: this.player.time });
  }

  /**
   * What the panel's controls act on: several chosen bars, or all from one on. It stays the same object until the user
   * or the music moves on, so that when an edit moves its bar line, the edits that wait behind it follow.
   */
  get scope() {
    const { first, last } = this.chosen;
    if (this.#range && last > first) return this.#range;
    if (!this.#scope || this.barAt(this.#scope.from) !== first) this.#scope = { from: this.bars[first]?.start ?? 0 };
    return this.#scope;
  }

  get selectedNotes() {
    const notes = [...this.selected].flatMap((id) => this.work.now?.notes.get(id) ?? []);
    return notes.sort((a, b) => a.onset - b.onset || a.pitch - b.pitch);
  }

  /** @param {number} time */
  barAt(time) {
    return Math.max(
      0,
      this.bars.findLastIndex(({ start }) => start <= time + TOLERANCE),
    );
  }

  /** @param {Stretch} stretch */
  indicesOf({ from, to }) {
    const first = this.barAt(from);
    return { first, last: to === undefined ? first : Math.max(first, this.barAt(to - 2 * TOLERANCE)) };
  }

  /**
   * @param {number} index
   * @param {boolean} [extend]  From the bars that are chosen already.
   */
  goToBar(index, extend = false) {
    const bar = Math.max(0, Math.min(this.bars.length - 1, index));
    const { first, last } = extend ? this.chosen : { first: bar, last: bar };
    this.chooseBars(Math.min(first, bar), bar < first ? last : bar);
    if (!extend) this.sheet.reveal(bar);
  }

  /**
   * @param {number} first
   * @param {number} last
   * @param {boolean} [movesCursor]
   */
  chooseBars(first, last, movesCursor = true) {
    if (!this.bars.length) return;
    const [from, to] = [this.bars[first].start, this.bars[last].end];
    this.#range = last > first || input("loop").checked ? { from, to } : undefined;
    this.#setLoop();
    this.#markedBar = first; // the sheet stays where the user has scrolled it
    if (movesCursor) this.player.seek(from - LEAD);
    this.mark();
  }

  /** @param {number} time  Bars that were chosen stay so only if it is in them. */
  goTo(time) {
    const [bar, { first, last }] = [this.barAt(time), this.chosen];
    if (this.#range && (bar < first || bar > last)) this.chooseBars(bar, bar, false);
    this.player.seek(time);
    this.mark();
  }

  /**
   * @param {number} id
   * @param {boolean} [extend]
   */
  select(id, extend = false) {
    const note = this.work.now?.notes.get(id);
    this.selected = new Set([...(extend || input("extend").checked ? this.selected : []), id]);
    if (note && !this.player.isPlaying) this.goTo(note.onset);
    else this.mark();
  }

  /**
   * @param {Stretch} scope  What `scope` was when the edit was asked for.
   * @param {number} time  Where its first bar line has gone.
   */
  followBarLine(scope, time) {
    const isCurrent = scope === this.scope;
    Object.assign(scope, { from: time, to: undefined });
    if (!isCurrent) return;
    this.#scope = scope;
    this.#range = this.player.loop && { from: time, to: time };
    this.player.seek(time - LEAD);
  }

  chooseNothing() {
    this.selected = new Set();
    if (!this.player.loop) this.#range = undefined;
    this.mark();
  }

  mark() {
    const { now } = this.work;
    if (!now || this.#isWaiting) return;
    this.#setLoop();
    this.#markedBar = this.bar;
    this.sheet.mark({ bars: this.bars, notes: now.notes, selected: this.selected, ...this.chosen });
    this.roll.selected = this.selected;
    this.roll.draw();
    this.dispatchEvent(new Event("mark"));
  }

  /** @param {boolean} isWaiting */
  setWaiting(isWaiting) {
    if (isWaiting === this.#isWaiting) return;
    this.#isWaiting = isWaiting;
    this.roll.clear();
    this.player.pause();
    this.#showWork();
  }

  /**
   * @param {Sound[]} notes
   * @param {number} time
   */
  showHeard(notes, time) {
    this.roll.taps = [];
    this.roll.clear();
    this.roll.show(notes, []);
    this.roll.moveCursor(time);
  }

  #setLoop() {
    const { first, last } = this.chosen;
    const isLooping = input("loop").checked && this.#range;
    this.player.loop = isLooping
      ? { from: Math.max(0, this.bars[first].start - LEAD), to: this.bars[last].end - LEAD }
      : undefined;
  }

  #showBusy() {
    part("score").ariaBusy = String(this.work.isBusy || this.sheet.isBehind);
  }

  #showWork() {
    const { now, piece } = this.work;
    const stage = this.#isWaiting ? "waiting" : now ? "score" : "empty";
    if (document.body.dataset.stage !== stage) document.body.dataset.stage = stage;
    if (this.#isWaiting) return;
    const isNew = piece !== this.#piece;
    if (isNew) this.#forgetPiece();
    this.#piece = piece;
    if (now) {
      this.sheet.show(now.score.lines, now.width);
      this.roll.show(now.transcription.notes, now.score.bars);
      this.player.load(now.transcription.notes, now.score.written);
    }
    if (isNew) {
      this.chooseBars(0, 0);
      this.dispatchEvent(new Event("piece"));
    }
    this.mark();
    this.#followPlayer();
    this.#showBusy();
  }

  #forgetPiece() {
    this.selected = new Set();
    this.#range = this.#scope = this.player.loop = undefined;
    input("loop").checked = input("extend").checked = false;
    this.sheet.clear();
    this.roll.clear();
    this.player.pause();
  }

  #followPlayer() {
    if (this.#isWaiting || !this.bars.length) return;
    const { bar } = this;
    this.roll.moveCursor(this.player.time);
    this.sheet.moveCursor(bar, this.player.time);
    if (bar === this.#markedBar) return;
    this.sheet.reveal(bar);
    this.mark();
  }
}
