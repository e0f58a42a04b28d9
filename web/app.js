// Puts the page together.

import { addBarTools } from "./bar-tools.js";
import { button, complain, on, part, tell } from "./dom.js";
import { addDownloads } from "./downloads.js";
import { Intake } from "./intake.js";
import { addNoteTools } from "./note-tools.js";
import { convertOldStorage } from "./old-storage.js";
import { addPartTools } from "./part-tools.js";
import { addPieceList } from "./piece-list.js";
import { Pieces } from "./pieces.js";
import { Practice } from "./practice.js";
import { addRollGestures } from "./roll-gestures.js";
import { addShortcuts } from "./shortcuts.js";
import * as store from "./store.js";
import { addStyleTools } from "./style-tools.js";
import { addTapping } from "./tapping.js";
import { addTransport } from "./transport.js";
import { View } from "./view.js";
import { addWhy } from "./why.js";
import { Work } from "./work.js";
import { addZoom } from "./zoom.js";

/** Two tabs would store over each other's work. So the newer one takes it, as after a reload, and the older leaves. */
const takeOverFromOtherTabs = () =>
  new Promise((taken) => {
    const keep = () => new Promise(() => taken(undefined));
    const leave = () => store.close().finally(() => location.replace("elsewhere.html"));
    navigator.locks.request("work", { steal: true }, keep).catch(leave);
  });

const pieces = new Pieces();
const work = new Work(pieces);
const view = new View(work);
const loaded = takeOverFromOtherTabs()
  .then(() => convertOldStorage().catch(complain))
  .then(() => pieces.load())
  .catch(complain);
const intake = new Intake(work, view, loaded);
addPieceList(work, intake);
new Practice(view);
for (const add of [addDownloads, addStyleTools, addZoom]) add(work);
for (const add of [addTransport, addBarTools, addTapping, addNoteTools, addPartTools]) add(view);
for (const add of [addRollGestures, addWhy, addShortcuts]) add(view);

on(button("dismiss"), "click", () => tell(""));
on(button("undo"), "click", () => work.travel(-1));
on(button("redo"), "click", () => work.travel(1));
on(work, "busy", () => {
  button("undo").disabled = !work.canUndo;
  button("redo").disabled = !work.canRedo;
});
on(work, "edit", () => tell(""));
on(work, "change", () => (part("summary").textContent = work.now?.score.summary ?? ""));
window.addEventListener("beforeunload", (event) => pieces.isAtRisk && event.preventDefault());

await loaded;
await work.restore().catch(complain);
await intake.resume().catch(complain);
