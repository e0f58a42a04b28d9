// Beats that the user taps while the piece plays.

import { button, on, part } from "./dom.js";

const SAME_BEAT = 0.1; // seconds

/** @param {import("./view.js").View} view */
export function addTapping(view) {
  const { work, player, roll } = view;
  /** @type {Map<Piece | undefined, Tap[]>} Those not used yet stay with their piece. */
  const unused = new Map();
  const taps = () => unused.get(work.piece) ?? [];
  const show = () => {
    const { length } = (roll.taps = taps());
    roll.draw();
    part("taps").hidden = !length;
    button("use-taps").textContent = `Use ${length} tap${length === 1 ? "" : "s"}`;
  };
  const set = (/** @type {Tap[]} */ list, piece = work.piece) => {
    unused.set(piece, list);
    show();
  };
  for (const [id, downbeat] of Object.entries({ tap: false, "tap-downbeat": true })) {
    const tap = () => {
      const { time, isPlaying } = player;
      // Tapping a stretch again replaces the taps from there on.
      if (isPlaying) set([...taps().filter((earlier) => earlier.time < time - SAME_BEAT), { time, downbeat }]);
      else player.play();
    };
    // The beat is where the finger lands, not where it lifts. A click without a pointer comes from a key.
    on(button(id), "pointerdown", tap);
    button(id).addEventListener("click", ({ detail }) => detail || tap());
  }
  on(button("clear-taps"), "click", () => set([]));
  on(button("use-taps"), "click", async () => {
    const [used, { piece }] = [taps(), work];
    set([]);
    try {
      await work.edit(() => ({ edit: "hints", taps: used }));
    } catch (error) {
      set(used, piece);
      throw error;
    }
  });
  on(view, "mark", show);
}
