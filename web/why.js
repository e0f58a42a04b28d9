// The program's reasons for a bar's key, metre and hands, with a button for each alternative.

import * as api from "./api.js";
import { make, makeButton, on, part } from "./dom.js";

/** @param {import("./view.js").View} view */
export function addWhy(view) {
  const { work } = view;
  const clear = () => part("why").replaceChildren();
  for (const question of document.querySelectorAll("button")) {
    const { why } = question.dataset;
    if (!why) continue;
    on(question, "click", async () => {
      const state = await work.settled();
      if (!state) return;
      const told = await api.explain(state.text, view.bars[view.bar].number);
      if (state.text !== work.now?.text) return;
      const choices = told[why].alternatives.map(({ label, edit }) =>
        makeButton(label, () => {
          clear();
          return work.edit(() => edit);
        }),
      );
      const heading = make("strong", { textContent: told.heading });
      part("why").replaceChildren(heading, make("p", { textContent: told[why].text }), ...choices);
      part("why").scrollIntoView({ block: "nearest" });
    });
  }
  on(work, "change", clear);
}
