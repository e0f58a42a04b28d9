// The score as a column of systems. Only those that have changed are engraved again, the visible ones first.

import * as api from "./api.js";
import { causeOf, complain } from "./dom.js";
import { place, rectangle, SheetLine } from "./sheet-line.js";

/** @typedef {{bars: Bar[], notes: Map<number, Note>, selected: Set<number>, first: number, last: number}} Marks */

const REACH = { mouse: 2, touch: 10 }; // pixels from a note head

/** Says "draw" when a line has been engraved. */
export class Sheet extends EventTarget {
  /** While the program has an edit to answer, lines that are out of sight can wait. */
  isYielding = false;
  /** @type {SheetLine[]} */
  #lines = [];
  #width = 0;
  #isEngraving = false;
  /** @type {Marks | undefined} */
  #marks;
  #cursor = rectangle("cursor");

  /**
   * @param {HTMLElement} scroller
   * @param {HTMLElement} column
   */
  constructor(scroller, column) {
    super();
    this.scroller = scroller;
    this.column = column;
    scroller.addEventListener("scroll", () => this.engrave(), { passive: true });
  }

  /** Whether a line in sight waits to be engraved. */
  get isBehind() {
    return this.#isEngraving && this.#next().areInSight;
  }

  clear() {
    this.#lines = [];
    this.column.replaceChildren();
    this.scroller.scrollTop = 0;
  }

  /**
   * @param {Line[]} lines
   * @param {number} width
   */
  show(lines, width) {
    const old = this.#lines;
    const digests = new Set(lines.map(({ digest }) => digest));
    const unchanged = new Map(old.map((each) => [each.line.digest, each]));
    this.#steadily(() => {
      this.#lines = lines.map((line, index) => {
        // A changed line keeps its old picture for the moment, so that nothing blinks.
        const stale = width === this.#width && old[index] && !digests.has(old[index].line.digest) && old[index];
        const kept = unchanged.get(line.digest) || stale || new SheetLine(line);
        unchanged.delete(line.digest);
        return Object.assign(kept, { line });
      });
      const staying = new Set(this.#lines);
      for (const each of old) if (!staying.has(each)) each.element.remove();
      let next = this.column.firstElementChild;
      for (const { element } of this.#lines) {
        if (element === next) next = element.nextElementSibling;
        else this.column.insertBefore(element, next);
      }
      if (width !== this.#width) this.column.style.setProperty("--spaces", String((this.#width = width)));
    });
    this.engrave();
  }

  /** Lines in sight are asked for together, so that the program engraves one while the browser draws another. */
  async engrave() {
    if (this.#isEngraving) return;
    this.#isEngraving = true;
    try {
      for (let next; (next = this.#next()).lines.length && (next.areInSight || !this.isYielding);)
        await Promise.all(next.lines.map((line) => this.#draw(line)));
    } catch (error) {
      complain(error);
    } finally {
      this.#isEngraving = false;
      this.dispatchEvent(new Event("draw"));
    }
  }

  /**
   * The bar and the note that were clicked.
   * @param {MouseEvent} event
   */
  find({ target, clientX, clientY }) {
    const reach = matchMedia("(pointer: coarse)").matches ? REACH.touch : REACH.mouse;
    const within = (/** @type {Element} */ group) => target instanceof Node && group.contains(target);
    const line = this.#lines.find(({ element }) => within(element));
    const id = line?.noteNear(clientX, clientY, reach) ?? NaN;
    const bar = line?.bars.findIndex(({ measure }) => within(measure)) ?? -1;
    return {
      bar: line && bar >= 0 ? line.line.first_bar + bar : undefined,
      id: this.#marks?.notes.has(id) ? id : undefined, // an arrangement writes notes that nobody played
    };
  }

  /** @param {Marks} marks */
  mark(marks) {
    this.#marks = marks;
    for (const line of this.#lines) line.mark(marks);
  }

  /**
   * Puts the cursor at the last note of the bar that has begun.
   * @param {number} bar
   * @param {number} time
   */
  moveCursor(bar, time) {
    const line = this.#lineOf(bar);
    const drawn = line?.bars[bar - line.line.first_bar];
    if (!line || !drawn) return this.#cursor.remove();
    const { measure, box } = drawn;
    const onsetOf = (/** @type {number} */ id) => this.#marks?.notes.get(id)?.onset ?? Infinity;
    const begun = line.heads.filter(({ head, id }) => onsetOf(id) <= time + 0.04 && measure.contains(head));
    const latest = begun.sort((a, b) => onsetOf(b.id) - onsetOf(a.id)).at(0);
    place(this.#cursor, { ...box, x: (latest?.head.getBBox().x || box.x + 60) - 60, width: 30 });
    if (this.#cursor.parentNode !== measure) measure.append(this.#cursor);
  }

  /** @param {number} bar  The sheet scrolls, if it must, to show it. */
  reveal(bar) {
    const [seen, wanted] = [this.scroller, this.#lineOf(bar)?.element].map((each) => each?.getBoundingClientRect());
    if (!seen || !wanted) return;
    // A line's edges are margin, and one that was just clicked must not move.
    const slack = wanted.height / 4;
    if (wanted.top + slack < seen.top || wanted.bottom - slack > seen.bottom)
      this.scroller.scrollTop += wanted.top - seen.top;
  }

  /** @param {number} bar */
  #lineOf(bar) {
    return this.#lines.findLast(({ line }) => line.first_bar <= bar);
  }

  /** @param {SheetLine} line */
  #keyOf(line) {
    return `${line.line.digest} ${this.#width}`;
  }

  /** The lines in sight that lack their picture, or else the nearest that does. A hidden sheet can wait. */
  #next() {
    const lacking = this.#lines.filter((line) => line.drawn !== this.#keyOf(line));
    if (!lacking.length || !this.scroller.clientHeight) return { lines: [], areInSight: false };
    const { scrollTop, clientHeight } = this.scroller;
    const distance = (/** @type {SheetLine} */ { element: { offsetTop: top, offsetHeight: height } }) =>
      Math.max(0, scrollTop - top - height, top - scrollTop - clientHeight);
    const distances = lacking.map(distance);
    const least = Math.min(...distances);
    return { lines: lacking.filter((_, index) => distances[index] === least), areInSight: least === 0 };
  }

  /** @param {SheetLine} line */
  async #draw(line) {
    const key = this.#keyOf(line);
    try {
      const svg = await (line.line.svg ?? api.engrave(line.line.musicxml, this.#width));
      this.#steadily(() => line.draw(svg));
    } catch (error) {
      if (error instanceof api.Unreachable) throw error;
      line.drawFailure(causeOf(error));
    }
    line.drawn = key;
    if (this.#marks) line.mark(this.#marks);
    this.dispatchEvent(new Event("draw"));
  }

  /**
   * Keeps the music at the top of the view in its place while lines come, go and change their heights.
   * @param {() => void} change
   */
  #steadily(change) {
    const { scrollTop } = this.scroller;
    const top = this.#lines.find(({ element }) => element.offsetTop + element.offsetHeight / 2 > scrollTop);
    const [start, offset] = [top?.line.start ?? 0, (top?.element.offsetTop ?? 0) - scrollTop];
    change();
    const after = this.#lines.findLast(({ line }) => line.start <= start + 0.25); // a bar line may move a little
    if (!scrollTop || !after) return;
    const wanted = after.element.offsetTop - offset;
    if (wanted !== this.scroller.scrollTop) this.scroller.scrollTop = wanted;
  }
}
