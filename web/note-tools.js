// The panel's controls for the chosen notes.

import { button, input, menu, on, part, showValue } from "./dom.js";

/** @typedef {import("./view.js").View} View */

/** Stands in the selection for a note that has been asked for, and has no id yet. */
const AWAITED = -1;

/** @type {Record<string, Edit>} What each button asks for. */
const BUTTONS = {
  up: { edit: "move", semitones: 1 },
  down: { edit: "move", semitones: -1 },
  "octave-up": { edit: "move", semitones: 12 },
  "octave-down": { edit: "move", semitones: -12 },
  back: { edit: "move", beats: "-1/4" },
  on: { edit: "move", beats: "1/4" },
  "other-hand": { edit: "hand" },
  spell: { edit: "spell" },
  melody: { edit: "melody" },
  delete: { edit: "delete" },
  slur: { edit: "spanner", kind: "slur" },
  crescendo: { edit: "spanner", kind: "crescendo" },
  diminuendo: { edit: "spanner", kind: "diminuendo" },
};

/**
 * @param {View} view
 * @param {Set<number>} ids
 */
const existing = ({ work }, ids) => [...ids].filter((id) => work.now?.notes.has(id));

/**
 * @param {View} view
 * @param {Edit} edit  For the notes that are chosen now.
 */
export function editNotes(view, edit) {
  const { selected, work } = view;
  const build = () => {
    const notes = existing(view, selected);
    return notes.length ? { ...edit, notes } : undefined;
  };
  return edit.edit === "move" ? work.editInBulk("move", build) : work.edit(build);
}

/**
 * The new note is chosen at once, so that a key that follows hard upon this one acts on it.
 * @param {View} view
 * @param {() => object} where
 */
export async function addNote(view, where) {
  const added = (view.selected = new Set([AWAITED]));
  const answered = (/** @type {Score} */ score) => score.added?.forEach((id) => added.add(id));
  try {
    await view.work.edit(() => ({ edit: "add", ...where() }), answered);
  } finally {
    added.delete(AWAITED);
    view.mark();
  }
}

/**
 * Chooses the note before or after the chosen ones, or the cursor.
 * @param {View} view
 * @param {number} step
 * @param {boolean} extend
 */
export function stepSelection(view, step, extend) {
  const notes = view.work.now?.transcription.notes ?? [];
  const isChosen = (/** @type {Note} */ { id }) => view.selected.has(id);
  const edge = step > 0 ? notes.findLastIndex(isChosen) : notes.findIndex(isChosen);
  const next = edge >= 0 ? notes[edge + step] : (notes.find(({ onset }) => onset >= view.player.time) ?? notes.at(-1));
  if (next) view.select(next.id, extend);
}

/**
 * @param {Note[]} notes
 * @param {Score["players"]} players
 */
function describe(notes, players) {
  if (notes.length > 1) return `${notes.length} notes`;
  if (!notes.length) return "Click a note, or use the arrow keys.";
  const player = players[notes[0].part ?? 0];
  return `${notes[0].name}, ${player.staves > 1 ? `${notes[0].hand} hand` : player.name}${notes[0].melody ? ", in the tune" : ""}`;
}

/** @param {View} view */
function showSelection(view) {
  const { work, selectedNotes: notes } = view;
  const count = view.selected.has(AWAITED) ? 1 : notes.length;
  for (const [id, { edit }] of Object.entries(BUTTONS)) button(id).disabled = count < (edit === "spanner" ? 2 : 1);
  menu("value").disabled = menu("voice").disabled = !count;
  part("selection").textContent = describe(notes, work.now?.score.players ?? []);
  if (work.isBusy || !work.now) return; // a menu keeps what was chosen until it has been answered
  const { transcription, score } = work.now;
  const shared = (/** @type {string[]} */ values) => (new Set(values).size === 1 ? values[0] : "");
  const values = transcription.notes.flatMap(({ id }, index) => (view.selected.has(id) ? score.written[index][2] : []));
  showValue(menu("value"), shared(values));
  if (menu("value").selectedIndex < 0) menu("value").value = ""; // a grace note, or a length that needs a tie
  showValue(menu("voice"), shared(notes.map(({ voice }) => String(voice))));
}

/** @param {View} view */
export function addNoteTools(view) {
  for (const [id, edit] of Object.entries(BUTTONS)) on(button(id), "click", () => editNotes(view, edit));
  on(menu("value"), "change", () => editNotes(view, { edit: "value", quarters: menu("value").value }));
  on(menu("voice"), "change", () => editNotes(view, { edit: "voice", voice: Number(menu("voice").value) }));
  on(button("add"), "click", () => {
    const [{ selected }, { time }] = [view, view.player];
    return addNote(view, () => {
      const [beside] = existing(view, selected);
      return beside === undefined ? { onset: time, pitch: 60 } : { beside };
    });
  });
  on(input("chord"), "change", () => {
    const [label, { time }] = [input("chord").value.trim(), view.player];
    input("chord").value = "";
    const shown = { edit: "style", "chord-symbols": "true" }; // or it would seem to do nothing
    return label && view.work.edit(() => [...(input("chords").checked ? [] : [shown]), { edit: "chord", time, label }]);
  });
  on(view, "mark", () => showSelection(view));
}
