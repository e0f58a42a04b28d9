// Choosing and changing notes, by buttons and in the roll.

import { button, complain, on, part } from "./dom.js";
import { addNote, editNotes, forgetRhythms, identity, moveNote } from "./edits.js";

/** @typedef {import("./work.js").Work} Work */
/** @typedef {import("./view.js").View} View */

/**
 * @param {Work} work
 * @param {View} view
 * @param {number} seconds
 * @param {number} semitones
 */
const move = (work, view, seconds, semitones) =>
  work.change((transcription) =>
    editNotes(transcription, view.roll.selected, (note) => moveNote(note, seconds, semitones)),
  );

/**
 * @param {Work} work
 * @param {View} view
 * @param {number} time
 * @param {number} pitch
 */
const add = (work, view, time, pitch) =>
  work.change((transcription) => {
    const note = addNote(transcription, time, 57 / (work.engraved?.tempo ?? 100), Math.min(127, pitch));
    view.roll.selected = new Set([identity(note)]);
  });

/**
 * @param {Work} work
 * @param {View} view
 */
function addPointer(work, view) {
  const { roll } = view;
  /** @type {{time: number, pitch: number} | undefined} */
  let grip;
  const hasScore = () => document.body.dataset.stage === "score";
  roll.canvas.addEventListener("pointerdown", (event) => {
    if (!hasScore()) return;
    const place = roll.placeOf(event);
    if (!place.note) return view.player.seek(place.time);
    if (!roll.selected.has(identity(place.note))) view.select(place.note, event.shiftKey);
    grip = roll.placeOf(event);
    return roll.canvas.setPointerCapture(event.pointerId);
  });
  roll.canvas.addEventListener("pointermove", (event) => {
    if (!grip) return;
    const { time, pitch } = roll.placeOf(event);
    roll.drag = { seconds: Math.abs(time - grip.time) < 0.06 ? 0 : time - grip.time, semitones: pitch - grip.pitch };
    roll.draw();
  });
  roll.canvas.addEventListener("pointerup", () => {
    const { seconds, semitones } = roll.drag;
    grip = undefined;
    roll.drag = { seconds: 0, semitones: 0 };
    if (seconds || semitones) move(work, view, seconds, semitones).catch(complain);
  });
  roll.canvas.addEventListener("dblclick", (event) => {
    const { time, pitch, note } = roll.placeOf(event);
    if (hasScore() && !note) add(work, view, time, pitch).catch(complain);
  });
}

/**
 * Selects the note before or after the selected one, or the cursor.
 * @param {View} view
 * @param {number} step
 * @param {boolean} extend
 */
export function stepSelection(view, step, extend) {
  const notes = view.work.engraved?.transcription.notes ?? [];
  const edge = view.selectedNotes.at(step > 0 ? -1 : 0);
  const next = edge ? notes[notes.indexOf(edge) + step] : notes.find(({ onset }) => onset >= view.player.time);
  if (next) view.select(next, extend);
}

/**
 * @param {Work} work
 * @param {View} view
 */
export function addNoteTools(work, view) {
  const quarterBeat = () => 15 / (work.engraved?.tempo ?? 100);
  /** @type {Record<string, () => unknown>} */
  const actions = {
    up: () => move(work, view, 0, 1),
    down: () => move(work, view, 0, -1),
    back: () => move(work, view, -quarterBeat(), 0),
    on: () => move(work, view, quarterBeat(), 0),
    "other-hand": () =>
      work.change((transcription) => {
        editNotes(transcription, view.roll.selected, (note) => (note.hand = note.hand === "left" ? "right" : "left"));
        forgetRhythms(transcription);
      }),
    delete: () =>
      work.change((transcription) => {
        transcription.notes = transcription.notes.filter((note) => !view.roll.selected.has(identity(note)));
        forgetRhythms(transcription);
      }),
  };
  for (const [id, action] of Object.entries(actions)) on(button(id), "click", action);
  on(button("add"), "click", () => {
    const [note] = view.selectedNotes;
    return add(work, view, note?.onset ?? view.player.time, note ? note.pitch + 3 : 60);
  });
  view.addEventListener("mark", () => {
    const notes = view.selectedNotes;
    for (const id of Object.keys(actions)) button(id).disabled = !notes.length;
    part("selection").textContent =
      notes.length === 1
        ? `${notes[0].name}, ${notes[0].hand} hand`
        : notes.length
          ? `${notes.length} notes`
          : "Click a note, or use the arrow keys. Shift adds more.";
  });
  addPointer(work, view);
}
