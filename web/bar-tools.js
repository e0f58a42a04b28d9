// The panel's controls for metre, tempo, key and rhythm. They act on the chosen bars, or from the cursor's bar on.

import { button, input, makeButton, menu, on, part, showValue } from "./dom.js";

/** @typedef {import("./view.js").View} View */

const TONICS = {
  major: "C♭ G♭ D♭ A♭ E♭ B♭ F C G D A E B F♯ C♯",
  minor: "A♭ E♭ B♭ F C G D A E B F♯ C♯ G♯ D♯ A♯",
};

/** @type {{control: HTMLInputElement | HTMLSelectElement, hint: string, of: (bar: Bar) => string}[]} */
const HINTS = [
  { control: input("signature"), hint: "time-signature", of: (bar) => bar.time_signature },
  { control: input("tempo"), hint: "tempo", of: (bar) => String(Math.round(bar.tempo)) },
  { control: menu("key"), hint: "key", of: (bar) => bar.key },
  { control: menu("shortest"), hint: "shortest", of: (bar) => bar.shortest },
  { control: menu("swing"), hint: "swing", of: (bar) => bar.swing },
];

function listKeys() {
  for (const [mode, tonics] of Object.entries(TONICS)) {
    const spoken = (/** @type {string} */ tonic) => tonic.replace("♭", "-flat").replace("♯", "-sharp");
    menu("key").append(...tonics.split(" ").map((tonic) => new Option(`${tonic} ${mode}`, `${spoken(tonic)} ${mode}`)));
  }
}

/**
 * @param {View} view
 * @param {import("./view.js").Stretch} scope
 */
function numbersOf(view, scope) {
  const { first, last } = view.indicesOf(scope);
  return { first: view.bars[first].number, last: scope.to === undefined ? "" : view.bars[last].number };
}

/**
 * @param {View} view
 * @param {Edit} edit
 */
function editBars(view, edit) {
  const { scope } = view;
  return view.work.edit(() => {
    const { first, last } = numbersOf(view, scope);
    return { ...edit, bars: `${first}-${last}` };
  });
}

/**
 * The cursor goes with the bar line, so that the next press moves the same one.
 * @param {View} view
 * @param {number} beats
 */
function moveBarLines(view, beats) {
  const { scope } = view;
  return view.work.edit(
    () => ({ edit: "bar-lines", bar: numbersOf(view, scope).first, beats }),
    ({ cursor }) => cursor !== undefined && view.followBarLine(scope, cursor),
  );
}

/** @param {View} view */
function showBars(view) {
  if (!view.bars.length) return;
  const numbers = numbersOf(view, view.scope);
  const onwards = numbers.first === view.bars[0].number ? "From the start" : `From bar ${numbers.first} on`;
  const scope = numbers.last === "" ? onwards : `Bars ${numbers.first} to ${numbers.last}`;
  if (part("scope").textContent !== scope) part("scope").textContent = scope;
  if (view.work.isBusy) return; // a control keeps what was chosen until it has been answered
  const { first, last } = view.chosen;
  for (const { control, of } of HINTS) {
    const values = new Set(view.bars.slice(first, last + 1).map(of));
    if (values.size > 1 && control instanceof HTMLSelectElement) control.selectedIndex = -1;
    else showValue(control, values.size > 1 ? "" : [...values][0]);
  }
}

/** @param {import("./work.js").Work} work */
function showReadings(work) {
  const readings = work.now?.transcription.other_readings ?? [];
  part("other-readings").hidden = !readings.length;
  part("readings").replaceChildren(
    ...readings.map(({ time_signature, tempo }) =>
      makeButton(`${time_signature} at ${Math.round(tempo)}`, () =>
        work.edit(() => ({ edit: "hints", "time-signature": time_signature, tempo: String(tempo) })),
      ),
    ),
  );
}

/** @param {View} view */
export function addBarTools(view) {
  listKeys();
  for (const { control, hint } of HINTS) {
    on(control, "change", () => {
      const value = control.value.trim();
      if (value) return editBars(view, { edit: "hints", [hint]: value });
      return control instanceof HTMLSelectElement ? editBars(view, { edit: "forget", hint }) : showBars(view);
    });
  }
  for (const edit of ["halve", "double"]) on(button(edit), "click", () => editBars(view, { edit }));
  on(button("earlier"), "click", () => moveBarLines(view, -1));
  on(button("later"), "click", () => moveBarLines(view, 1));
  on(button("all-bars"), "click", () => view.chooseBars(0, view.bars.length - 1));
  on(view, "mark", () => showBars(view));
  on(view.work, "change", () => showReadings(view.work));
}
