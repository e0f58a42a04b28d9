// The panel's controls for metre, key and style, and its explanations.

import * as api from "./api.js";
import { button, input, menu, on, part } from "./dom.js";
import { forgetRhythms, moveBarLines } from "./edits.js";

const MAJORS = "C♭ G♭ D♭ A♭ E♭ B♭ F C G D A E B F♯ C♯".split(" ");
const MINORS = "A♭ E♭ B♭ F C G D A E B F♯ C♯ G♯ D♯ A♯".split(" ");
const RHYTHM_MENUS = ["shortest", "swing"];

/** @typedef {import("./work.js").Work} Work */
/** @typedef {import("./view.js").View} View */

/**
 * @param {Work} work
 * @param {Options} hints  They join those that the metre was last read under.
 */
const reread = (work, hints) => work.change((_, snapshot) => (snapshot.metre = { ...snapshot.metre, ...hints }));

/**
 * @param {Work} work
 * @param {View} view
 */
function addMetre(work, view) {
  const scaleTempo = (/** @type {number} */ factor) =>
    reread(work, { tempo: Math.max(10, Math.min(500, (work.engraved?.tempo ?? 0) * factor)).toFixed(0) });
  const moveBars = (/** @type {number} */ step) => {
    const bar = view.bars[view.bar];
    return work.change((transcription) => moveBarLines(transcription, bar, bar.number <= 1, step));
  };
  on(input("signature"), "change", () =>
    work.change((_, snapshot) => (snapshot.metre = { "time-signature": input("signature").value })),
  );
  on(button("halve"), "click", () => scaleTempo(0.5));
  on(button("double"), "click", () => scaleTempo(2));
  on(button("earlier"), "click", () => moveBars(-1));
  on(button("later"), "click", () => moveBars(1));
  work.addEventListener("change", () => {
    const readings = work.engraved?.transcription.other_readings ?? [];
    part("readings").replaceChildren(
      ...readings.map(({ time_signature, tempo }) => {
        const choice = document.createElement("button");
        choice.textContent = `${time_signature} at ${tempo}`;
        choice.title = "Another way to count this piece";
        on(choice, "click", () => reread(work, { "time-signature": time_signature, tempo: String(tempo) }));
        return choice;
      }),
    );
  });
}

/**
 * @param {Work} work
 * @param {View} view
 */
function addTapping(work, view) {
  const setTaps = (/** @type {Beat[]} */ taps) => {
    view.roll.taps = taps;
    view.roll.draw();
    part("taps").hidden = !taps.length;
    button("use-taps").textContent = `Use ${taps.length} tap${taps.length === 1 ? "" : "s"}`;
  };
  const tap = (/** @type {boolean} */ downbeat) => {
    const { time, isPlaying } = view.player;
    if (!isPlaying) return view.player.play();
    // A tap comes a little off its chord; and tapping a stretch again replaces the taps from there on.
    const onsets = (work.engraved?.transcription.notes ?? []).map(({ onset }) => onset);
    const nearest = onsets.reduce((a, b) => (Math.abs(b - time) < Math.abs(a - time) ? b : a));
    const meant = Math.abs(nearest - time) < 0.07 ? nearest : time;
    return setTaps([...view.roll.taps.filter((earlier) => earlier.time < meant - 0.1), { time: meant, downbeat }]);
  };
  on(button("tap"), "click", () => tap(false));
  on(button("tap-downbeat"), "click", () => tap(true));
  on(button("clear-taps"), "click", () => setTaps([]));
  on(button("use-taps"), "click", async () => {
    await work.change((transcription, { metre }) => {
      Object.assign(transcription, { taps: view.roll.taps });
      return metre;
    });
    setTaps([]);
  });
}

/** @param {Work} work */
function addWriting(work) {
  const keys = MAJORS.flatMap((major, index) => [`${major} major`, `${MINORS[index]} minor`]);
  menu("key").append(new Option("As it sounds", ""), ...keys.map((name) => new Option(name)));
  on(menu("key"), "change", () => {
    const key = menu("key").value;
    return work.change((transcription) => {
      transcription.keys = [];
      for (const note of transcription.notes) delete note.name;
      return key ? { key } : undefined;
    });
  });
  const restyle = (/** @type {string} */ name, /** @type {string} */ value) =>
    work.change((transcription, { style }) => {
      if (value) style[name] = value;
      else delete style[name];
      if (RHYTHM_MENUS.includes(name)) forgetRhythms(transcription);
    });
  for (const name of RHYTHM_MENUS) on(menu(name), "change", () => restyle(name, menu(name).value));
  on(input("chords"), "change", () => restyle("chord-symbols", input("chords").checked ? "true" : ""));
  work.addEventListener("change", () => {
    if (!work.engraved) return;
    const [{ fifths, mode }] = work.engraved.transcription.keys;
    menu("key").value = keys[2 * (fifths + 7) + (mode === "minor" ? 1 : 0)];
    for (const name of RHYTHM_MENUS) menu(name).value = work.now.style[name] ?? "";
    input("chords").checked = "chord-symbols" in work.now.style;
    input("signature").value = work.engraved.bars[Math.min(1, work.engraved.bars.length - 1)].time_signature;
    part("summary").textContent = work.engraved.summary;
    part("why").textContent = "";
  });
}

/**
 * @param {Work} work
 * @param {View} view
 */
export function addReadingTools(work, view) {
  addMetre(work, view);
  addTapping(work, view);
  addWriting(work);
  for (const question of document.querySelectorAll("button")) {
    const { why } = question.dataset;
    if (!why) continue;
    on(question, "click", async () => {
      const told = await api.explain(work.now.json, view.bars[view.bar].number);
      part("why").textContent = `${told.heading}\n${told[why]}`;
      part("why").scrollIntoView({ block: "nearest" });
    });
  }
}
