// The computer's keys. They work wherever the focus is, unless the user is typing or steering a control by keys.

import { button, complain, isTextBox, isUnfinished, menu, part } from "./dom.js";
import { stepSelection } from "./note-tools.js";

/** @type {Record<string, string>} The button that each key presses. */
const BUTTONS = {
  " ": "play",
  t: "tap",
  d: "tap-downbeat",
  h: "other-hand",
  j: "spell",
  m: "melody",
  s: "slur",
  "<": "crescendo",
  ">": "diminuendo",
  a: "add",
  delete: "delete",
  backspace: "delete",
  arrowup: "up",
  arrowdown: "down",
  "control+arrowup": "octave-up",
  "control+arrowdown": "octave-down",
  "alt+arrowleft": "back",
  "alt+arrowright": "on",
  "+": "zoom-in",
  "=": "zoom-in",
  "-": "zoom-out",
  "control+z": "undo",
  "control+y": "redo",
};
const REPEATING = ["up", "down", "octave-up", "octave-down", "back", "on", "zoom-in", "zoom-out"];

/** @type {Record<string, string>} Lengths in quarters, on the keys that MuseScore has them on. */
const VALUES = { 2: "1/8", 3: "1/4", 4: "1/2", 5: "1", 6: "2", 7: "4" };

/**
 * @param {EventTarget | null} target
 * @param {string | undefined} id  The button that the key stands for.
 * @param {boolean} hasTabbed
 */
function belongsToControl(target, id, hasTabbed) {
  if (isUnfinished(target)) return true;
  if (id === "undo" || id === "redo") return false;
  if (isTextBox(target))
    return id !== "play" || target === part("title") || (target instanceof HTMLElement && "style" in target.dataset);
  return hasTabbed && (target instanceof HTMLSelectElement || target instanceof HTMLInputElement);
}

/** @param {import("./view.js").View} view */
export function addShortcuts(view) {
  let hasTabbed = false;
  let spaceHasPlayed = false;
  document.addEventListener("pointerdown", () => (hasTabbed = false), true);
  // Some browsers press the focused button when Space comes up.
  document.addEventListener("keyup", (event) => event.key === " " && spaceHasPlayed && event.preventDefault());
  document.addEventListener("keydown", (event) => {
    const { target, shiftKey, repeat } = event;
    const key = (event.ctrlKey || event.metaKey ? "control+" : event.altKey ? "alt+" : "") + event.key?.toLowerCase();
    const id = key === "control+z" && shiftKey ? "redo" : BUTTONS[key];
    hasTabbed ||= key === "tab";
    spaceHasPlayed = false;
    if (document.body.dataset.stage !== "score" || document.querySelector("dialog[open]")) return;
    // Leaving the box enters it.
    if (key === "enter" && isTextBox(target) && !hasTabbed)
      setTimeout(() => part("score").focus({ preventScroll: true }));
    if (belongsToControl(target, id, hasTabbed)) return;

    if (key === "arrowleft" || key === "arrowright") stepSelection(view, key === "arrowleft" ? -1 : 1, shiftKey);
    else if (key === "escape") view.chooseNothing();
    else if (id === "undo" || id === "redo")
      view.work.travel(id === "undo" ? -1 : 1).catch(complain); // even of an edit that is on its way
    else if (VALUES[key] && !menu("value").disabled) {
      if (!repeat) Object.assign(menu("value"), { value: VALUES[key] }).dispatchEvent(new Event("change"));
    } else if (id && (!button(id).disabled || target !== part("score"))) {
      if (!repeat || REPEATING.includes(id)) button(id).click();
    } else return; // with no note chosen, the arrows scroll the score
    spaceHasPlayed = id === "play";
    event.preventDefault();
  });
}
