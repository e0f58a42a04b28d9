// A review in words. A click on a finding, here or on the score, plays that spot of the take.

import { audioOf } from "./audio-element.js";
import { make, makeButton, on, part, tell } from "./dom.js";
import { Player } from "./player.js";

const [BEFORE, AFTER] = [2, 2.5]; // seconds that are played round a finding

export class FindingList {
  player = new Player();
  /** @type {Review | undefined} */
  #review;
  #canPlay = false;
  #until = 0;

  /** @param {import("./practice-sheet.js").PracticeSheet} sheet */
  constructor(sheet) {
    this.sheet = sheet;
    sheet.addEventListener("finding", (event) => this.#play(/** @type {CustomEvent} */ (event).detail, false));
    on(this.player, "move", () => {
      const { isPlaying, time } = this.player;
      part("findings").classList.toggle("playing", isPlaying);
      if (isPlaying && time > this.#until) this.player.pause();
    });
  }

  clear() {
    this.#review = undefined;
    this.player.pause();
    this.player.setSource();
    for (const id of ["verdict", "findings"]) part(id).replaceChildren();
  }

  /**
   * @param {Review} review
   * @param {Blob} source  Of its last take.
   */
  async show(review, source) {
    this.#review = review;
    const audio = review.notes.length ? undefined : await audioOf(source);
    if (review !== this.#review) return;
    this.#canPlay = Boolean(audio) || review.notes.length > 0;
    this.player.setSource(audio);
    this.player.load(audio ? [{ onset: 0, offset: audio.duration, pitch: 0 }] : review.notes, []);
    const lines = [
      ...review.takes.map(({ name, text }) => `${name}: ${text}`),
      ...review.words,
      ...review.passages.map(({ text }) => `Work on ${text}`),
      review.findings.length ? "Click a finding to hear it." : "No faults were found.",
    ];
    part("verdict").replaceChildren(...lines.map((line) => make("p", { textContent: line })));
    part("findings").replaceChildren(
      ...review.findings.map(({ text }, index) => makeButton(text, () => this.#play(index, true))),
    );
  }

  /**
   * @param {number} index
   * @param {boolean} isFromList
   */
  #play(index, isFromList) {
    const finding = this.#review?.findings[index];
    if (!finding) return;
    this.sheet.chooseFinding(index, isFromList);
    [...part("findings").children].forEach((row, other) => (row.ariaCurrent = String(other === index)));
    part("findings").children[index]?.scrollIntoView({ block: "nearest" });
    if (!this.#canPlay) return tell("This browser cannot play this take.");
    this.#until = finding.time + (finding.delay ?? 0) + AFTER;
    this.player.pause();
    this.player.seek(finding.time - BEFORE);
    this.player.play();
  }
}
