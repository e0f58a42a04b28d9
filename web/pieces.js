// The list of pieces, each with its source and its history. What the browser has no room for stays in memory.

import * as api from "./api.js";
import { complain } from "./dom.js";
import { History } from "./history.js";
import * as store from "./store.js";
import { asWav } from "./wav.js";

/** Few, because the file may be what stops the program. */
export const RETRIES = 2;

/** @param {string} name  A file's. */
export const titleOf = (name) => name.replace(/\.[^.]*$/, "").replaceAll("_", " ");

/** @param {Piece} piece */
export const isMusicXml = ({ name }) => /\.(musicxml|mxl|xml)$/i.test(name);

/** Says "change" when the list does. */
export class Pieces extends EventTarget {
  /** @type {Piece[]} Oldest first. A take of a piece is stored as a piece is, and is among these. */
  all = [];
  /** @type {Map<Piece, Blob>} */
  #unstoredSources = new Map();
  /** @type {Map<Piece, History>} */
  #unstoredHistories = new Map();
  /** @type {Map<Piece, (Blob | MidiMessage[])[]>} Takes that are not files yet. */
  #blocks = new Map();

  async load() {
    this.all = await store.getAll("piece/");
    this.dispatchEvent(new Event("change"));
  }

  get listed() {
    return this.all.filter((piece) => !piece.takeOf);
  }

  /** @param {Piece} piece */
  takesOf({ id }) {
    return this.all.filter((other) => other.takeOf === id);
  }

  /** Whether closing the page now could lose anything. */
  get isAtRisk() {
    return store.isWriting() || this.#unstoredHistories.size > 0 || this.#unstoredSources.size > 0;
  }

  /**
   * @param {string} name
   * @param {Partial<Piece>} [details]
   */
  create(name, details = {}) {
    const id = String(Math.max(Date.now(), Number(this.all.at(-1)?.id ?? 0) + 1));
    /** @type {Piece} */
    const piece = { id, name, title: titleOf(name), isWritten: false, retries: RETRIES, ...details };
    this.all.push(piece);
    return piece;
  }

  /**
   * @param {Piece} piece  The one that is practised.
   * @param {string} name
   * @param {Piece["take"]} [take]
   */
  createTake(piece, name, take) {
    const number = Number(this.takesOf(piece).at(-1)?.title.match(/\d+$/)?.[0] ?? 0) + 1;
    return this.create(name, { take, takeOf: piece.id, title: `Take ${number}`, retries: 0 });
  }

  /**
   * @param {Piece} piece
   * @param {History} [history]
   */
  async save(piece, history) {
    const changes = history?.changes ?? {};
    if (history) this.#unstoredHistories.set(piece, history);
    const isStored = await this.#write(piece, {});
    if (!history) return;
    if (isStored) history.noteStored(changes);
    if (isStored || !this.all.includes(piece)) this.#unstoredHistories.delete(piece);
    else this.#unstoredHistories.set(piece, history);
  }

  /** @param {Piece} piece */
  async historyOf(piece) {
    return this.#unstoredHistories.get(piece) ?? History.load(piece.id);
  }

  /**
   * @param {Piece} piece
   * @param {Blob} file
   */
  async setSource(piece, file) {
    this.#unstoredSources.set(piece, file);
    this.#blocks.delete(piece);
    const isStored = await this.#write(piece, { [`source/${piece.id}`]: file }, [`block/${piece.id}/`]);
    if (isStored) this.#unstoredSources.delete(piece);
  }

  /**
   * A take is stored as it comes, so that a crash loses none of it.
   * @param {Piece} piece
   * @param {Blob | MidiMessage[]} block
   */
  extendTake(piece, block) {
    const blocks = this.#blocks.get(piece) ?? [];
    this.#blocks.set(piece, blocks);
    return this.#write(piece, { [store.numbered(`block/${piece.id}/`, blocks.push(block))]: block });
  }

  /**
   * A take becomes a file when it is first asked for.
   * @param {Piece} piece
   * @returns {Promise<Blob | undefined>}
   */
  async sourceOf(piece) {
    const source = this.#unstoredSources.get(piece) ?? (await store.get(`source/${piece.id}`).catch(() => undefined));
    if (source) return source;
    const blocks = this.#blocks.get(piece) ?? (await store.getAll(`block/${piece.id}/`));
    if (!blocks.length) return undefined;
    const file = piece.take === "keyboard" ? await api.midiFile(blocks.flat()) : asWav(blocks);
    await this.setSource(piece, file);
    return this.sourceOf(piece); // the stored copy, since the blocks that `file` was made of are gone
  }

  /** @param {Piece} piece */
  async remove(piece) {
    const { id } = piece;
    for (const take of this.takesOf(piece)) await this.remove(take);
    this.all = this.all.filter((other) => other !== piece);
    for (const held of [this.#unstoredSources, this.#unstoredHistories, this.#blocks]) held.delete(piece);
    this.dispatchEvent(new Event("change"));
    await store.write({}, [`piece/${id}`, `source/${id}`, `block/${id}/`, ...History.prefixes(id)]);
    // There may be room now.
    for (const [other, history] of [...this.#unstoredHistories]) await this.save(other, history);
    for (const [other, file] of [...this.#unstoredSources]) await this.setSource(other, file);
  }

  /**
   * @param {Piece} piece
   * @param {Record<string, unknown>} entries
   * @param {string[]} [removed]
   */
  async #write(piece, entries, removed) {
    if (!this.all.includes(piece)) return false;
    // The entry must not promise a history that the store does not have.
    const history = this.#unstoredHistories.get(piece)?.changes;
    this.dispatchEvent(new Event("change"));
    try {
      await store.write({ ...history, ...entries, [`piece/${piece.id}`]: piece }, removed);
      return true;
    } catch (error) {
      complain(error);
      return false;
    }
  }
}
