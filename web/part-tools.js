// The controls for who plays what: each part's instrument, and the part of the chosen notes.

import { make, menu, on, part, showValue } from "./dom.js";
import { editNotes } from "./note-tools.js";

/** @typedef {import("./view.js").View} View */

/** @param {string[]} names */
const optionsOf = (names) => names.map((name) => new Option(name, name));

/**
 * @param {View} view
 * @param {Score} score
 */
function listPlayers({ work }, { players, instruments }) {
  const rows = players.map((_, index) => {
    const choice = make("select", {});
    choice.append(...optionsOf(instruments));
    on(choice, "change", () => {
      const edit = { edit: "instrument", part: index, instrument: choice.value };
      return work.edit(() => edit);
    });
    const label = make("label", { textContent: players.length > 1 ? `Part ${index + 1}` : "Instrument" });
    label.append(choice);
    return label;
  });
  part("players").replaceChildren(...rows);
}

/** @param {Score} score */
function listDestinations({ players, instruments }) {
  const newParts = make("optgroup", { label: "A new part" });
  newParts.append(...optionsOf(instruments));
  const heading = make("option", { value: "", text: "–", hidden: true });
  menu("played-by").replaceChildren(
    heading,
    ...players.map(({ name }, index) => new Option(name, `${index}`)),
    newParts,
  );
}

/** @param {View} view */
export function addPartTools(view) {
  let listed = "";
  on(view, "mark", () => {
    const { work, selectedNotes } = view;
    menu("played-by").disabled = !selectedNotes.length;
    if (work.isBusy || !work.now) return; // a menu keeps what was chosen until it has been answered
    const { score } = work.now;
    // A menu that is made anew would lose the keyboard.
    if (part("players").children.length !== score.players.length) listPlayers(view, score);
    part("players")
      .querySelectorAll("select")
      .forEach((choice, index) => {
        const { name, instrument } = score.players[index];
        choice.ariaLabel = `Instrument of ${name}`;
        showValue(choice, instrument);
        if (choice.selectedIndex < 0) choice.add(new Option(instrument, instrument, false, true));
      });
    if (listed !== JSON.stringify(score.players)) listDestinations(score);
    listed = JSON.stringify(score.players);
    const parts = new Set(selectedNotes.map((note) => String(note.part ?? 0)));
    showValue(menu("played-by"), parts.size === 1 ? [...parts][0] : "");
  });
  on(menu("played-by"), "change", () => {
    const { value, selectedOptions } = menu("played-by");
    const isNew = selectedOptions[0].parentElement instanceof HTMLOptGroupElement;
    return editNotes(view, { edit: "part", ...(isNew ? { instrument: value } : { part: Number(value) }) });
  });
}
