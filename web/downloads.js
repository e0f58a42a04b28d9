// Hands files to the user.

import * as api from "./api.js";
import { button, menu, on } from "./dom.js";

/**
 * @param {Blob} file
 * @param {Piece} piece
 * @param {string} extension  With its dot.
 */
export function download(file, piece, extension) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = (piece.title || "score") + extension;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * @param {import("./pieces.js").Pieces} pieces
 * @param {Piece} piece
 */
export async function downloadSource(pieces, piece) {
  const file = await pieces.sourceOf(piece);
  if (!file) throw new Error("The browser had no room to keep this piece's source.");
  download(file, piece, piece.name.match(/\.[^.]*$/)?.[0] ?? "");
}

/** @param {import("./work.js").Work} work */
export function addDownloads(work) {
  on(button("download"), "click", async () => {
    const [format, query] = menu("format").value.split("?");
    const state = await work.settled();
    const { piece } = work;
    if (!state || !piece) return;
    if (format === "source") return downloadSource(work.pieces, piece);
    // The work can be saved even when the program has stopped.
    const options = Object.fromEntries(new URLSearchParams(query));
    const file = format === "json" ? new Blob([state.text]) : await api.convert(state.text, format, options);
    download(file, piece, `.${format}`);
  });
}
