// The size of the music. A line is as many staff spaces wide as fit the window at that size.

import { button, complain, on, part } from "./dom.js";

const USUAL_SPACE = 8; // pixels
const STEP = 1.2;
const WIDTHS = { least: 40, most: 400 }; // staff spaces, as the program takes them
const SETTLE = 150; // milliseconds after the window's last change of size

/** @param {import("./work.js").Work} work */
export function addZoom(work) {
  let steps = Number(localStorage.getItem("zoom")) || 0;
  const fit = () => {
    const wanted = Math.round(part("ruler").offsetWidth / (USUAL_SPACE * STEP ** steps));
    const width = Math.max(WIDTHS.least, Math.min(WIDTHS.most, wanted));
    button("zoom-in").disabled = width === WIDTHS.least;
    button("zoom-out").disabled = width === WIDTHS.most;
    if (width !== work.width) work.setWidth(width).catch(complain);
  };
  for (const [id, step] of Object.entries({ "zoom-in": 1, "zoom-out": -1 })) {
    on(button(id), "click", () => {
      steps += step;
      fit();
      localStorage.setItem("zoom", String(steps));
    });
  }
  let timer = 0;
  on(window, "resize", () => {
    clearTimeout(timer);
    timer = setTimeout(fit, SETTLE);
  });
  fit();
}
