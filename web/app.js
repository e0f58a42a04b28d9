// Puts the page together, with its files and its keys.

import * as api from "./api.js";
import { button, complain, input, menu, on, tell } from "./dom.js";
import { Intake } from "./intake.js";
import { addNoteTools, stepSelection } from "./note-tools.js";
import { addReadingTools } from "./reading-tools.js";
import { View } from "./view.js";
import { Work } from "./work.js";

/** @type {Record<string, string>} The button that each key presses. */
const KEYS = {
  " ": "play",
  t: "tap",
  d: "tap-downbeat",
  h: "other-hand",
  a: "add",
  delete: "delete",
  backspace: "delete",
  arrowup: "up",
  arrowdown: "down",
  "alt+arrowleft": "back",
  "alt+arrowright": "on",
  "control+z": "undo",
  "control+y": "redo",
};

const work = new Work();
const view = new View(work);
const intake = new Intake(work, view);
addReadingTools(work, view);
addNoteTools(work, view);

async function download() {
  const [format, query] = menu("format").value.split("?");
  const file = await api.convert(work.now.json, format, {
    ...work.now.style,
    ...Object.fromEntries(new URLSearchParams(query)),
  });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = `${work.engraved?.transcription.title || "score"}.${format}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

on(button("download"), "click", download);
on(button("dismiss"), "click", () => tell(""));
on(button("undo"), "click", () => work.travel(-1));
on(button("redo"), "click", () => work.travel(1));
on(input("title"), "change", () => {
  const title = input("title").value;
  return work.change((transcription) => void (transcription.title = title));
});
work.addEventListener("change", () => {
  const title = work.engraved?.transcription.title;
  input("title").value = title ?? "";
  document.title = title ? `${title} – earscore` : "earscore";
  button("undo").disabled = !work.canUndo;
  button("redo").disabled = !work.canRedo;
});

document.addEventListener("keydown", (event) => {
  const { target, shiftKey } = event;
  const isTyping = target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
  if (isTyping || document.body.dataset.stage !== "score") return;
  const key = (event.ctrlKey || event.metaKey ? "control+" : event.altKey ? "alt+" : "") + event.key.toLowerCase();
  const id = key === "control+z" && shiftKey ? "redo" : KEYS[key];
  if (key === "arrowleft" || key === "arrowright") stepSelection(view, key === "arrowleft" ? -1 : 1, shiftKey);
  else if (id && !button(id).disabled && !(key === " " && target instanceof HTMLButtonElement)) button(id).click();
  else return;
  event.preventDefault();
});

// Two tabs would store over each other's work. So the newer one takes it, as after a reload, and the older one leaves.
await new Promise((taken) => {
  const keep = () => new Promise(() => taken(undefined));
  navigator.locks.request("work", { steal: true }, keep).catch(() => location.replace("elsewhere.html"));
});
await work.restore().catch(complain);
await intake.resume().catch(complain);
