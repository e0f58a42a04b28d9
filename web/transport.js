// The controls for listening, and what they say about the sound.

import { audioOf } from "./audio-element.js";
import { button, clockText, input, menu, on, part, showValue } from "./dom.js";
import { isMusicXml } from "./pieces.js";

/**
 * Why a piece's source is not heard. Nothing needs saying about MIDI or MusicXML, whose notes are all there is.
 * @param {Piece} piece
 * @param {Blob | undefined} file
 */
async function excuseFor(piece, file) {
  if (!file) return "The recording is not in this browser";
  const start = await file.slice(0, 64).text();
  if (start.includes("MThd") || isMusicXml(piece) || piece.take === "keyboard") return "";
  return start.trimStart().startsWith("{") ? "Saved work has no recording" : `This browser cannot play ${piece.name}`;
}

/** @param {import("./view.js").View} view */
async function loadSource({ work, player }) {
  const { piece } = work;
  player.setSource();
  if (!piece) return;
  const file = await work.pieces.sourceOf(piece);
  const audio = file && (await audioOf(file));
  const excuse = audio ? "" : await excuseFor(piece, file);
  if (piece !== work.piece) return;
  player.setSource(audio);
  menu("hear").options[0].text = audio ? "Source" : "Notes as played";
  part("no-sound").textContent = excuse && `${excuse}: you hear the transcribed notes.`;
}

/** @param {import("./view.js").View} view */
export function addTransport(view) {
  const { player } = view;
  const obeyMenus = () => player.set({ hear: menu("hear").value, speed: Number(menu("speed").value) });
  const show = () => {
    const label = player.isPlaying ? "Pause" : "Play";
    if (button("play").textContent !== label) button("play").textContent = label;
    part("clock").textContent = clockText(player.time);
    showValue(input("bar"), String(view.bars[view.bar]?.number ?? ""));
  };
  on(button("play"), "click", () => (player.isPlaying ? player.pause() : player.play()));
  on(menu("hear"), "change", obeyMenus);
  on(menu("speed"), "change", obeyMenus);
  on(window, "pageshow", obeyMenus); // Back may put the menus as they were, without a word
  on(input("bar"), "change", () => view.goToBar(Math.round(Number(input("bar").value)) - view.bars[0].number));
  on(player, "move", show);
  on(view, "mark", show);
  on(view, "piece", () => loadSource(view));
}
