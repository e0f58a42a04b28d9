// The piece in hand. Requests about it go one at a time, and each answer is shown first and then stored.

import * as api from "./api.js";
import { History } from "./history.js";
import * as store from "./store.js";

/** @typedef {() => Edit | Edit[] | undefined} Build  Called in its turn, when the edits before it have been answered. */

/** A transcription, and its score. The text is parsed on demand, so that the engraving need not wait for that. */
class State {
  /** @type {Transcription | undefined} */
  #transcription;
  /** @type {Map<number, Note> | undefined} */
  #notes;

  /**
   * @param {string} text
   * @param {Score} score
   * @param {number} width
   */
  constructor(text, score, width) {
    this.text = text;
    this.score = score;
    this.width = width;
  }

  /** @returns {Transcription} */
  get transcription() {
    return (this.#transcription ??= JSON.parse(this.text));
  }

  /** By id. */
  get notes() {
    return (this.#notes ??= new Map(this.transcription.notes.map((note) => [note.id, note])));
  }
}

/** Says "change" when `now` does, "busy" when `isBusy` does, and "edit" when an edit has been accepted. */
export class Work extends EventTarget {
  /** @type {Piece | undefined} */
  piece;
  /** @type {State | undefined} */
  now;
  /** Of a line of music, in staff spaces. */
  width = 110;
  /** @type {History | undefined} */
  #history;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #turns = 0;
  /** @type {{kind: string, items: any[], done: Promise<void>} | undefined} The last turn, if more can join it. */
  #gathering;

  /** @param {import("./pieces.js").Pieces} pieces */
  constructor(pieces) {
    super();
    this.pieces = pieces;
  }

  get isBusy() {
    return this.#turns > 0;
  }
  get canUndo() {
    return Boolean(this.#history?.at);
  }
  get canRedo() {
    return this.#history !== undefined && this.#history.at < this.#history.steps.length;
  }

  /** The state once all that was asked for has been done. */
  async settled() {
    await this.#queue;
    return this.now;
  }

  /** Opens the piece that was open last. */
  async restore() {
    const id = await store.get("open");
    const piece = this.pieces.all.find((each) => each.id === id && each.isWritten);
    if (piece) await this.open(piece);
  }

  /**
   * @param {Piece} piece
   * @param {string} [text]  Its first transcription, if it has had none.
   */
  open(piece, text) {
    return this.#inTurn(async () => {
      const stored = text === undefined ? await this.pieces.historyOf(piece) : undefined;
      const state = await this.#ask(stored?.text ?? text ?? "", []);
      this.piece = Object.assign(piece, { isWritten: true });
      this.#history = stored ?? new History(piece.id, state.text);
      this.#show(state);
      this.#save();
      store.write({ open: piece.id }).catch(() => {}); // saving the piece reports a full store
    });
  }

  /** @param {Piece} piece */
  remove(piece) {
    return this.#inTurn(async () => {
      if (piece === this.piece) {
        this.piece = this.#history = undefined;
        this.#show(undefined);
      }
      await this.pieces.remove(piece);
    });
  }

  /**
   * @param {Piece} piece  It need not be the open one.
   * @param {string} title
   */
  rename(piece, title) {
    const edit = { edit: "title", title };
    return this.#inTurn(async () => {
      if (piece === this.piece) return this.#apply([edit]);
      const history = piece.isWritten ? await this.pieces.historyOf(piece) : undefined;
      const renamed = history && (await api.score(history.text, { edits: [edit], width: this.width }));
      if (renamed) history.add(renamed.text, renamed.score.step);
      return this.pieces.save(Object.assign(piece, { title }), history);
    });
  }

  /**
   * @param {Build} build
   * @param {(score: Score) => void} [answered]  Called before the answer is shown.
   */
  edit(build, answered) {
    const { piece } = this;
    return this.#inTurn(async () => piece === this.piece && this.#apply([build() ?? []].flat(), answered));
  }

  /**
   * For an edit that a held key repeats. Those of one kind that wait together are one request, and one step.
   * @param {string} kind
   * @param {Build} build
   */
  editInBulk(kind, build) {
    return this.#gather(kind, build, (builds) => this.#apply(builds.flatMap((each) => each() ?? [])));
  }

  /** @param {number} step  -1 undoes, and 1 redoes. */
  travel(step) {
    return this.#gather("travel", step, async (steps) => {
      const history = this.#history;
      if (!history) return;
      const at = steps.reduce((from, by) => Math.max(0, Math.min(history.steps.length, from + by)), history.at);
      if (at === history.at) return;
      const text = history.textAt(at);
      const state = await this.#ask(text, [], this.now);
      history.moveTo(at, text);
      this.#show(state);
      this.#save();
    });
  }

  /** @param {number} width */
  setWidth(width) {
    this.width = width;
    return this.#gather("width", width, async () => {
      if (this.now && this.now.width !== this.width) this.#show(await this.#ask(this.now.text, []));
    });
  }

  /**
   * @param {Edit[]} edits
   * @param {(score: Score) => void} [answered]
   */
  async #apply(edits, answered) {
    const [before, history] = [this.now, this.#history];
    if (!before || !history || !edits.length) return;
    // The step must begin at the stored text, which an earlier release may have laid out differently.
    const state = await this.#ask(history.text, edits, before);
    answered?.(state.score);
    this.dispatchEvent(new Event("edit"));
    try {
      this.#show(state);
    } finally {
      // The changed line is being engraved meanwhile.
      if (state.text !== before.text) history.add(state.text, state.score.step);
      this.#save();
    }
  }

  /**
   * @param {string} old
   * @param {Edit[]} edits
   * @param {State} [shown]  Its lines are kept as far as they can be.
   * @returns {Promise<State>}
   */
  async #ask(old, edits, shown) {
    const { width } = this;
    const lines = shown?.width === width ? shown.score.lines : undefined;
    const held = new Map(lines?.map(({ digest, musicxml }) => [digest, musicxml]));
    const request = { edits, width, lines: lines?.map(({ start }) => start), have: [...held.keys()] };
    const { score, text } = await api.score(old, request);
    for (const line of score.lines) line.musicxml ??= held.get(line.digest) ?? "";
    return new State(text, score, width);
  }

  /** @param {State | undefined} state */
  #show(state) {
    this.now = state;
    this.dispatchEvent(new Event("change"));
  }

  #save() {
    if (!this.piece || !this.now) return;
    Object.assign(this.piece, { title: this.now.transcription.title ?? "", summary: this.now.score.summary });
    this.pieces.save(this.piece, this.#history);
  }

  /**
   * @template Item
   * @param {string} kind
   * @param {Item} item
   * @param {(items: Item[]) => Promise<void>} task
   */
  #gather(kind, item, task) {
    if (this.#gathering?.kind !== kind) {
      const { piece } = this;
      /** @type {Item[]} */
      const items = [];
      const done = this.#inTurn(async () => {
        if (this.#gathering?.items === items) this.#gathering = undefined;
        if (piece === this.piece || kind === "width") await task(items);
      });
      this.#gathering = { kind, items, done };
    }
    this.#gathering.items.push(item);
    return this.#gathering.done;
  }

  /** @param {() => Promise<unknown>} task */
  async #inTurn(task) {
    this.#gathering = undefined;
    const done = this.#queue.then(task).finally(() => {
      if (--this.#turns === 0) this.dispatchEvent(new Event("busy"));
    });
    this.#queue = done.catch(() => {});
    if (++this.#turns === 1) this.dispatchEvent(new Event("busy"));
    await done;
  }
}
