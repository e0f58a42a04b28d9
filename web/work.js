// The score in hand, with its history. Changes are made one at a time, and each is stored before it is shown.

import * as api from "./api.js";
import * as store from "./store.js";

const LONGEST_HISTORY = 40;

export class Work extends EventTarget {
  /** @type {Snapshot[]} */
  #history = [];
  #at = -1;
  #queue = Promise.resolve();
  /** @type {Engraved | undefined} */
  engraved;

  get now() {
    return this.#history[this.#at];
  }
  get canUndo() {
    return this.#at > 0;
  }
  get canRedo() {
    return this.#at < this.#history.length - 1;
  }

  /** Opens what was stored, if anything was. */
  restore() {
    return this.#inTurn(async () => {
      const stored = await store.get("work");
      if (!stored) return;
      this.#history = stored.history;
      this.#at = stored.at;
      this.engraved = await api.engrave(this.now.json, this.now.style);
    });
  }

  /**
   * Begins another piece. Undo leads back to the one before.
   * @param {Transcription} transcription
   * @param {string} [source]
   */
  begin(transcription, source) {
    return this.#inTurn(() => this.#add({ json: JSON.stringify(transcription), style: {}, metre: {}, source }, {}));
  }

  /**
   * `edit` changes a copy of the transcription and of the snapshot, and may return hints to read it under.
   * @param {(transcription: Transcription, snapshot: Snapshot) => Options | void} edit
   */
  change(edit) {
    return this.#inTurn(() => {
      const snapshot = structuredClone(this.now);
      const transcription = JSON.parse(snapshot.json);
      const hints = edit(transcription, snapshot) ?? {};
      return this.#add({ ...snapshot, json: JSON.stringify(transcription) }, hints);
    });
  }

  /** @param {number} step  -1 undoes, and 1 redoes. */
  travel(step) {
    return this.#inTurn(async () => {
      const snapshot = this.#history[this.#at + step];
      if (!snapshot) return;
      this.engraved = await api.engrave(snapshot.json, snapshot.style);
      this.#at += step;
      await this.#save();
    });
  }

  /**
   * @param {Snapshot} snapshot
   * @param {Options} hints
   */
  async #add(snapshot, hints) {
    this.engraved = await api.engrave(snapshot.json, { ...snapshot.style, ...hints });
    const json = JSON.stringify(this.engraved.transcription);
    this.#history = [...this.#history.slice(0, this.#at + 1), { ...snapshot, json }].slice(-LONGEST_HISTORY);
    this.#at = this.#history.length - 1;
    await this.#save();
  }

  async #save() {
    await store.put("work", { history: this.#history, at: this.#at });
    await store.removeAll("source/", [
      ...this.#history.map(({ source }) => source),
      (await store.get("pending"))?.source,
    ]);
  }

  /** @param {() => Promise<void>} task */
  #inTurn(task) {
    const done = this.#queue.then(() => {
      this.dispatchEvent(new Event("busy"));
      return task().finally(() => this.dispatchEvent(new Event("change")));
    });
    this.#queue = done.catch(() => {});
    return done;
  }
}
