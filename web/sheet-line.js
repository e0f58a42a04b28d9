// One engraved system, with the places of its bars and notes.

import { DOUBTFUL } from "./roll.js";

const BAR_MARGIN = 250; // above and below the staves, in the engraver's units: a staff space is 180

/** @type {Set<string>} */
const sharedStyles = new Set();
let picturesDrawn = 0;

/**
 * @param {string} kind
 * @param {Record<string, number>} box
 */
export function rectangle(kind, box = {}) {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", "rect");
  shape.classList.add(kind);
  return place(shape, box);
}

/**
 * @param {Element} shape
 * @param {Record<string, number>} box
 */
export function place(shape, box) {
  for (const [name, value] of Object.entries(box)) shape.setAttribute(name, String(value));
  return shape;
}

/**
 * Round a bar's staff lines, each of which is "M x y L x y".
 * @param {Element} measure
 */
export function boxOf(measure) {
  const lines = [...measure.querySelectorAll(":scope > .staff > path")];
  const numbers = (/** @type {Element | undefined} */ line) =>
    (line?.getAttribute("d")?.match(/-?[\d.]+/g) ?? [0, 0, 0, 0]).map(Number);
  const [left, top] = numbers(lines[0]);
  const [, , right, bottom] = numbers(lines.at(-1));
  return { x: left, y: top - BAR_MARGIN, width: right - left, height: bottom - top + 2 * BAR_MARGIN };
}

/**
 * Every line comes with the same rules under its own id. Adding or removing a style sheet has the browser go over the
 * whole page, so the page keeps one copy of each.
 * @param {Element} svg
 */
function shareStyles(svg) {
  for (const style of svg.querySelectorAll("style")) {
    const rules = (style.textContent ?? "").replaceAll(`#${svg.id || "no-id"} `, "#lines ");
    style.remove();
    if (sharedStyles.has(rules)) continue;
    sharedStyles.add(rules);
    document.head.append(Object.assign(document.createElement("style"), { textContent: rules }));
  }
}

/**
 * Glyphs are named after the picture's id, which the engraver may give to several. Then replacing one line would have
 * the browser build the others again, so each gets names of its own.
 * @param {string} text
 */
function parsed(text) {
  const id = text.match(/ id="(\w+)"/)?.[1];
  const own = text.replaceAll(`-${id}"`, `-${++picturesDrawn}"`);
  return new DOMParser().parseFromString(own, "image/svg+xml").documentElement;
}

export class SheetLine {
  element = Object.assign(document.createElement("div"), { className: "line" });
  /** The digest and width of the picture, which stays until the next one has come. */
  drawn = "";
  /** @type {{measure: Element, shape: Element, box: ReturnType<typeof boxOf>}[]} */
  bars = [];
  /** @type {{head: SVGGraphicsElement, id: number, isSelected: boolean, isDoubtful: boolean}[]} */
  heads = [];

  /** @param {Line} line */
  constructor(line) {
    this.line = line;
  }

  /** @param {string} text  SVG. */
  draw(text) {
    const svg = parsed(text);
    const [, , width, height] = (svg.getAttribute("viewBox") ?? "").split(/[ ,]+/);
    shareStyles(svg);
    this.bars = [...svg.querySelectorAll(".measure")].map((measure) => {
      const box = boxOf(measure);
      const shape = rectangle("bar-box", box);
      measure.prepend(shape);
      return { measure, shape, box };
    });
    this.heads = [...svg.querySelectorAll("g.note")].map((head) => ({
      head: /** @type {SVGGraphicsElement} */ (head),
      id: Number(head.id.match(/^n(\d+)-\d+$/)?.[1]),
      isSelected: false,
      isDoubtful: false,
    }));
    this.element.style.aspectRatio = `${width} / ${height}`;
    this.element.replaceChildren(svg);
  }

  /** @param {string} cause */
  drawFailure(cause) {
    this.bars = [];
    this.heads = [];
    this.element.textContent = `This line cannot be shown: ${cause}`;
  }

  /** @param {import("./sheet.js").Marks} marks */
  mark({ bars, notes, selected, first, last }) {
    // A long piece has thousands of heads, so only those that change are touched.
    for (const each of this.heads) {
      const isSelected = selected.has(each.id);
      const isDoubtful = (notes.get(each.id)?.confidence ?? 1) < DOUBTFUL;
      if (isSelected !== each.isSelected) each.head.classList.toggle("selected", (each.isSelected = isSelected));
      if (isDoubtful !== each.isDoubtful) each.head.classList.toggle("doubtful", (each.isDoubtful = isDoubtful));
    }
    this.bars.forEach(({ shape }, index) => {
      const bar = this.line.first_bar + index;
      shape.classList.toggle("chosen", bar >= first && bar <= last);
      shape.classList.toggle("doubtful", Boolean(bars[bar]?.doubtful));
    });
  }

  /**
   * The note whose head is nearest, since a head is small, and may be hollow.
   * @param {number} x
   * @param {number} y
   * @param {number} reach  In pixels, from the head's edge.
   */
  noteNear(x, y, reach) {
    const near = this.heads.flatMap(({ head, id }) => {
      const { left, right, top, bottom } = (head.querySelector(".notehead") ?? head).getBoundingClientRect();
      const isNear = x > left - reach && x < right + reach && y > top - reach && y < bottom + reach;
      return isNear ? [{ id, distance: Math.hypot(x - (left + right) / 2, y - (top + bottom) / 2) }] : [];
    });
    return near.sort((a, b) => a.distance - b.distance).at(0)?.id;
  }
}
