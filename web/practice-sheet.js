// The pages that are practised from, with the cursor or the marks.

import { boxOf, place, rectangle } from "./sheet-line.js";

const CURSOR_WIDTH = 320; // in the engraver's units: a staff space is about 170
const ROOM_ABOVE = 0.2; // of the window, over the line that is being played

/** Says "finding", with the index as its detail, when a mark is clicked. */
export class PracticeSheet extends EventTarget {
  #cursor = rectangle("practice-cursor");
  /** @type {Element | undefined} */
  #bar;
  /** @type {string[]} */
  #pages = [];

  /** @param {HTMLElement} box  It scrolls. */
  constructor(box) {
    super();
    this.box = box;
    box.addEventListener("click", ({ target }) => {
      const index = target instanceof Element ? target.closest(".finding")?.getAttribute("data-finding") : undefined;
      if (index) this.dispatchEvent(new CustomEvent("finding", { detail: Number(index) }));
    });
  }

  /** @param {string[]} pages  SVG. */
  show(pages) {
    this.#cursor.remove();
    this.#bar = undefined;
    if (pages === this.#pages) return;
    this.#pages = pages;
    const parser = new DOMParser();
    this.box.replaceChildren(...pages.map((page) => parser.parseFromString(page, "image/svg+xml").documentElement));
    this.box.scrollTop = 0;
  }

  /** @param {Place} reached */
  moveCursor({ bar_index, note }) {
    const bar = this.box.querySelector(`#bar-${bar_index}`);
    const head = this.box.querySelector(`#note-${note} .notehead`);
    if (!bar || (!head && bar === this.#bar)) return;
    const { x, y, height } = boxOf(bar);
    const spot = head instanceof SVGGraphicsElement ? head.getBBox() : { x, width: CURSOR_WIDTH };
    place(this.#cursor, { x: spot.x + (spot.width - CURSOR_WIDTH) / 2, y, width: CURSOR_WIDTH, height });
    if (bar === this.#bar) return;
    bar.prepend(this.#cursor);
    if (bar.parentNode !== this.#bar?.parentNode) this.#turnTo(this.#cursor);
    this.#bar = bar;
  }

  /**
   * @param {number} index
   * @param {boolean} reveals
   */
  chooseFinding(index, reveals) {
    for (const mark of this.box.querySelectorAll(".finding.chosen")) mark.classList.remove("chosen");
    const mark = this.box.querySelector(`.finding[data-finding="${index}"]`);
    mark?.classList.add("chosen");
    if (mark && reveals) this.#turnTo(mark);
  }

  /**
   * Brings it near the top, so that what comes next is in sight, on this page or the following.
   * @param {Element} shape
   */
  #turnTo(shape) {
    const { top, height } = this.box.getBoundingClientRect();
    this.box.scrollBy({ top: shape.getBoundingClientRect().top - top - ROOM_ABOVE * height, behavior: "smooth" });
  }
}
