// The title, and the controls for how the whole score is printed. One with data-style="NAME" shows and sets that
// entry of the transcription's style; an empty value is the default. One with data-mark="NAME" is ticked unless the
// style's "without" lists it.

import { input, menu, on, part, showValue } from "./dom.js";

/** @param {string} selector */
const all = (selector) => [.../** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll(selector))];
const CONTROLS = all("[data-style]");
const MARKS = all("[data-mark]");

/**
 * @param {HTMLElement} control
 * @param {boolean} applies
 */
const offer = (control, applies) => control.closest("label")?.toggleAttribute("hidden", !applies);

/** @param {{name: string}[]} parts */
function listParts(parts) {
  const names = ["All", ...parts.map(({ name }, index) => name || `Part ${index + 1}`)];
  offer(menu("part"), parts.length > 1);
  if (names.join() === [...menu("part").options].map(({ text }) => text).join()) return;
  menu("part").replaceChildren(...names.map((name, number) => new Option(name, number ? String(number) : "")));
}

/** @param {Partial<Transcription>} transcription */
function show({ title = "", style = {}, parts = [], tuning_cents, reference_pitch }) {
  showValue(input("title"), title);
  document.title = title ? `${title} – earscore` : "earscore";
  if (part("heading").textContent !== title) part("heading").textContent = title;
  listParts(parts);
  offer(input("reference-pitch"), tuning_cents !== undefined);
  showValue(input("reference-pitch"), String(reference_pitch ?? ""));
  for (const control of CONTROLS) {
    const value = style[control.dataset.style ?? ""] ?? "";
    if (control.type === "checkbox") control.checked = value === "true";
    else showValue(control, value);
    // A file may name the default, or a value that the menu does not have.
    if (control instanceof HTMLSelectElement && control.selectedIndex < 0)
      control.add(new Option(value, value, false, true));
  }
  const without = (style.without ?? "").split(",").map((name) => name.trim());
  for (const mark of MARKS) mark.checked = !without.includes(mark.dataset.mark ?? "");
}

/** @param {import("./work.js").Work} work */
export function addStyleTools(work) {
  const send = (/** @type {Edit} */ edit) => work.edit(() => edit);
  for (const control of CONTROLS) {
    on(control, "change", () => {
      const value = control.type === "checkbox" ? String(control.checked) : control.value.trim();
      return send({ edit: "style", [control.dataset.style ?? ""]: value });
    });
  }
  on(part("marks"), "change", () => {
    const unticked = MARKS.filter(({ checked }) => !checked);
    return send({ edit: "style", without: unticked.map(({ dataset }) => dataset.mark).join() });
  });
  const pitch = input("reference-pitch");
  on(pitch, "change", () => send({ edit: "hints", "reference-pitch": pitch.value || pitch.placeholder }));
  on(input("title"), "change", () => work.piece && work.rename(work.piece, input("title").value));
  on(work, "busy", () => work.isBusy || show(work.now?.transcription ?? {}));
}
