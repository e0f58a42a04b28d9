// Every state that a piece has been in: the present one whole, and the steps to the others as differences.

import { patched } from "./difference.js";
import * as store from "./store.js";

export class History {
  /** @type {Record<string, unknown>} */
  #unsaved = {};

  /**
   * @param {string} id  The piece's.
   * @param {string} text
   * @param {number} [at]  How many of the steps lead up to `text`.
   * @param {Step[]} [steps]
   */
  constructor(id, text, at = 0, steps = []) {
    this.id = id;
    this.text = text;
    this.at = at;
    this.steps = steps;
  }

  /** @param {string} id */
  static async load(id) {
    const [{ text, at }, steps] = await Promise.all([store.get(`state/${id}`), store.getAll(`step/${id}/`)]);
    return new History(id, text, at, steps);
  }

  /**
   * The prefixes of all that is stored of a piece's history.
   * @param {string} id
   */
  static prefixes = (id) => [`state/${id}`, `step/${id}/`];

  /**
   * @param {string} text  It takes the place of whatever was undone.
   * @param {Step} [step]  From the present text.
   */
  add(text, step = { forward: [text], back: [this.text] }) {
    while (this.steps.length > this.at) {
      this.steps.pop();
      this.#unsaved[this.#keyOf(this.steps.length)] = undefined;
    }
    this.steps.push(step);
    this.#unsaved[this.#keyOf(this.at)] = step;
    this.moveTo(this.at + 1, text);
  }

  /** @param {number} at */
  textAt(at) {
    let { text } = this;
    for (let step = this.at; step < at; step++) text = patched(text, this.steps[step].forward);
    for (let step = this.at; step > at; step--) text = patched(text, this.steps[step - 1].back);
    return text;
  }

  /**
   * @param {number} at
   * @param {string} [text]  What `textAt` gives for it.
   */
  moveTo(at, text = this.textAt(at)) {
    this.text = text;
    this.at = at;
  }

  /** What the store lacks. */
  get changes() {
    return { ...this.#unsaved, [`state/${this.id}`]: { text: this.text, at: this.at } };
  }

  /**
   * Until this is called, every write carries the steps again, so one that fails leaves no gap.
   * @param {Record<string, unknown>} changes
   */
  noteStored(changes) {
    for (const [key, step] of Object.entries(changes)) if (this.#unsaved[key] === step) delete this.#unsaved[key];
  }

  /** @param {number} step */
  #keyOf(step) {
    return store.numbered(`step/${this.id}/`, step);
  }
}
