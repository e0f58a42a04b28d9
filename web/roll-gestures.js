// What a mouse or a finger does on the roll: choose, drag and add notes, go to a time, scroll and zoom.

import { complain } from "./dom.js";
import { addNote, editNotes } from "./note-tools.js";

const SLOP = 5; // pixels that a click may move
const FINGER_REACH = 10; // pixels

/** @param {import("./view.js").View} view */
export function addRollGestures(view) {
  const { roll } = view;
  const { canvas } = roll;
  /** @type {Map<number, number>} Where each pointer that is down was last, from the left. */
  const pointers = new Map();
  /** @type {ReturnType<typeof roll.placeOf> & {x: number, y: number, drags: boolean, hasMoved: boolean} | undefined} */
  let grip;
  const hasScore = () => document.body.dataset.stage === "score";
  const dropNotes = () => {
    roll.drag = { seconds: 0, semitones: 0 };
    roll.draw();
  };

  canvas.addEventListener("pointerdown", (event) => {
    if (!hasScore() || event.button) return;
    pointers.set(event.pointerId, event.offsetX);
    canvas.setPointerCapture(event.pointerId);
    roll.isHeld = true;
    if (pointers.size > 1) {
      grip = undefined;
      return dropNotes();
    }
    const isFinger = event.pointerType === "touch";
    const place = roll.placeOf(event, isFinger ? FINGER_REACH : undefined);
    const id = place.note?.id;
    // A finger lands on notes when it means to scroll, so it drags only one that was chosen before.
    if (id !== undefined && !isFinger && !view.selected.has(id)) view.select(id, event.shiftKey);
    const drags = id !== undefined && view.selected.has(id);
    grip = { ...place, x: event.offsetX, y: event.offsetY, drags, hasMoved: false };
  });

  canvas.addEventListener("pointermove", (event) => {
    const before = pointers.get(event.pointerId);
    if (before === undefined) return;
    const { offsetX: x, offsetY: y } = event;
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (grip && !(grip.hasMoved ||= Math.hypot(x - grip.x, y - grip.y) > (grip.drags ? SLOP / 2 : SLOP))) return;
    pointers.set(event.pointerId, x);
    if (other !== undefined) {
      roll.zoom(Math.max(SLOP, Math.abs(x - other)) / Math.max(SLOP, Math.abs(before - other)), other);
    } else if (grip?.drags) {
      const { time, pitch } = roll.placeOf(event);
      roll.drag = { seconds: Math.abs(x - grip.x) < SLOP ? 0 : time - grip.time, semitones: pitch - grip.pitch };
      roll.draw();
    } else {
      roll.scroll(before - x);
    }
  });

  /** @param {PointerEvent} event */
  const release = (event) => {
    if (!pointers.delete(event.pointerId)) return;
    const { seconds, semitones } = roll.drag;
    if (!grip || event.type === "pointercancel") {
      dropNotes();
    } else if (seconds || semitones) {
      const move = { edit: "move", ...(seconds && { seconds }), ...(semitones && { semitones }) };
      editNotes(view, move).catch(complain).finally(dropNotes);
    } else if (!grip.hasMoved) {
      if (grip.note?.id === undefined) view.goTo(grip.time);
      else view.select(grip.note.id, event.shiftKey);
    }
    grip = undefined;
    roll.isHeld = pointers.size > 0;
  };
  canvas.addEventListener("pointerup", release);
  canvas.addEventListener("pointercancel", release);

  canvas.addEventListener("dblclick", (event) => {
    const { time, pitch, note } = roll.placeOf(event);
    if (hasScore() && !note) addNote(view, () => ({ onset: time, pitch })).catch(complain);
  });
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      if (event.ctrlKey) roll.zoom(2 ** (-event.deltaY / 200), event.offsetX);
      else roll.scroll(event.deltaX + event.deltaY);
    },
    { passive: false },
  );
}
