// The dialog that lists the pieces, to open, rename, download or delete them.

import { button, causeOf, element, make, makeButton, on, part, tell } from "./dom.js";
import { download, downloadSource } from "./downloads.js";

/** @typedef {import("./work.js").Work} Work */
/** @typedef {import("./intake.js").Intake} Intake */

const dialog = element("piece-dialog", HTMLDialogElement);

/**
 * The dialog covers the page's notice, so it has its own.
 * @param {() => Promise<unknown>} action
 */
const reporting = (action) => () => {
  part("piece-notice").textContent = "";
  return action().catch((error) => (part("piece-notice").textContent = causeOf(error)));
};

/**
 * @param {Piece} piece
 * @param {Work} work
 * @param {Intake} intake
 */
function rowOf(piece, work, intake) {
  const { pieces } = work;
  const row = make("li", { ariaCurrent: String(piece === work.piece) });
  const title = make("input", { value: piece.title, ariaLabel: "Title", placeholder: "Untitled", title: "Rename" });
  const rename = () => work.rename(piece, title.value).finally(() => (title.value = piece.title));
  on(title, "change", reporting(rename));
  const when = new Date(Number(piece.id)).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const details = [when, piece.name, piece.isWritten ? piece.summary : "no score yet"].filter(Boolean).join(" · ");

  const open = makeButton(piece.isWritten ? "Open" : "Write the score", () => {
    dialog.close();
    tell("");
    return piece.isWritten ? work.open(piece) : intake.write(piece);
  });
  open.className = "primary";
  const saveWork = async () => {
    await work.settled();
    download(new Blob([(await pieces.historyOf(piece)).text]), piece, ".json");
  };
  const remove = async () => {
    if (!confirm(`Delete “${piece.title}”, with its source, its corrections and its takes? This cannot be undone.`))
      return;
    await work.remove(piece);
    row.remove();
  };
  const actions = make("div", { className: "row" });
  actions.append(
    open,
    ...(piece.isWritten ? [makeButton("Download work", reporting(saveWork))] : []),
    makeButton(
      piece.take ? "Download recording" : "Download source",
      reporting(() => downloadSource(pieces, piece)),
    ),
    makeButton("Delete", reporting(remove)),
  );
  row.append(title, make("p", { className: "aside", textContent: details }), actions);
  return row;
}

/**
 * @param {Work} work
 * @param {Intake} intake
 */
export function addPieceList(work, intake) {
  on(button("pieces"), "click", async () => {
    await work.settled(); // a title that was just typed
    part("piece-notice").textContent = "";
    part("piece-list").replaceChildren(...work.pieces.listed.toReversed().map((piece) => rowOf(piece, work, intake)));
    dialog.showModal();
  });
  on(button("close-pieces"), "click", () => dialog.close());
  on(document, "drop", () => dialog.close());
  on(work.pieces, "change", () => {
    const { length } = work.pieces.listed;
    const label = length ? `Pieces (${length})` : "Pieces";
    if (button("pieces").textContent !== label) button("pieces").textContent = label;
  });
}
