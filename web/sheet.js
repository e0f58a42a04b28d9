// The engraved pages, with a cursor and with marks on bars and notes.

import { identity } from "./edits.js";
import { DOUBTFUL } from "./roll.js";

/** @param {string} kind */
function rectangle(kind) {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", "rect");
  shape.classList.add(kind);
  return shape;
}

/**
 * @param {Element} shape
 * @param {Record<string, number>} box
 */
function place(shape, box) {
  for (const [name, value] of Object.entries(box)) shape.setAttribute(name, String(value));
}

/**
 * Round a bar's staff lines, each of which is "M x y L x y".
 * @param {Element} measure
 */
function boxOf(measure) {
  const lines = [...measure.querySelectorAll(":scope > .staff > path")];
  const numbers = (/** @type {Element | undefined} */ line) =>
    (line?.getAttribute("d")?.match(/-?\d+/g) ?? []).map(Number);
  const [left, top] = numbers(lines[0]);
  const [, , right, bottom] = numbers(lines.at(-1));
  return { x: left, y: top - 250, width: right - left, height: bottom - top + 500 };
}

export class Sheet {
  /** @type {{measure: Element, shape: Element, box: ReturnType<typeof boxOf>}[]} */
  #bars = [];
  /** @type {{head: SVGGraphicsElement, note: Note}[]} */
  #heads = [];
  #cursor = rectangle("cursor");

  /** @param {HTMLElement} holder */
  constructor(holder) {
    this.holder = holder;
  }

  /** @param {Engraved} engraved */
  show({ pages, bars, transcription }) {
    this.holder.replaceChildren(
      ...pages.map((svg) => {
        const page = document.createElement("div");
        page.append(new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);
        return page;
      }),
    );
    this.#bars = [...this.holder.querySelectorAll(".measure")].map((measure, index) => {
      const [shape, box] = [rectangle("bar-box"), boxOf(measure)];
      place(shape, box);
      shape.classList.toggle("doubtful", transcription.doubtful_bars.includes(bars[index]?.number));
      measure.prepend(shape);
      return { measure, shape, box };
    });
    this.#heads = [...this.holder.querySelectorAll("g.note")].flatMap((head) => {
      const note = transcription.notes[parseInt(head.id.slice(1))];
      head.classList.toggle("doubtful", (note?.confidence ?? 1) < DOUBTFUL);
      return note && head instanceof SVGGraphicsElement ? [{ head, note }] : [];
    });
  }

  /** @param {EventTarget | null} target */
  find(target) {
    const within = (/** @type {Element} */ group) => target instanceof Node && group.contains(target);
    return {
      bar: this.#bars.findIndex(({ measure }) => within(measure)),
      note: this.#heads.find(({ head }) => within(head))?.note,
    };
  }

  /**
   * @param {Set<string>} notes
   * @param {number} firstBar
   * @param {number} lastBar
   */
  mark(notes, firstBar, lastBar) {
    for (const { head, note } of this.#heads) head.classList.toggle("selected", notes.has(identity(note)));
    this.#bars.forEach(({ shape }, bar) => shape.classList.toggle("chosen", bar >= firstBar && bar <= lastBar));
  }

  /**
   * Puts the cursor at the last note of the bar that has begun, and brings it into view when the bar changes.
   * @param {number} bar
   * @param {number} time
   */
  moveCursor(bar, time) {
    if (!this.#bars[bar]) return;
    const { measure, box } = this.#bars[bar];
    const begun = this.#heads.filter(
      ({ head, note }) => note.onset <= time + 0.04 && note.onset > time - 20 && measure.contains(head),
    );
    const latest = begun.sort((a, b) => a.note.onset - b.note.onset).at(-1);
    place(this.#cursor, { ...box, x: (latest?.head.getBBox().x || box.x + 60) - 60, width: 30 });
    if (this.#cursor.parentNode === measure) return;
    measure.append(this.#cursor);
    const [seen, wanted] = [this.holder.getBoundingClientRect(), measure.getBoundingClientRect()];
    if (wanted.top < seen.top || wanted.bottom > seen.bottom) this.holder.scrollTop += wanted.top - seen.top - 40;
  }
}
