// From files, the microphone or a keyboard to new pieces. A source is stored before anything is done with it.

import * as api from "./api.js";
import { button, causeOf, clockText, complain, element, input, on, part, tell, tellAlso } from "./dom.js";
import { recordMicrophone } from "./microphone.js";
import { recordKeyboard } from "./midi-keyboard.js";

export const TAKES = {
  microphone: { record: recordMicrophone, name: "Recording.wav", activity: "Recording" },
  keyboard: { record: recordKeyboard, name: "Keyboard.mid", activity: "Play: the keyboard is being recorded" },
};

/**
 * Throws for a folder, which a browser hands over as a file, and for what is too large to be worth storing.
 * @param {File} file
 */
export async function checkFile(file) {
  await file
    .slice(0, 1)
    .arrayBuffer()
    .catch(() => {
      throw new Error("cannot be read. If it is a folder, open it and drop the files that are in it.");
    });
  await api.checkSize("transcribe", file);
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<undefined>}
 */
export const aborted = (signal) => new Promise((resolve) => signal.addEventListener("abort", () => resolve(undefined)));

export class Intake {
  /** @type {Promise<unknown>} */
  #queue;
  #jobs = 0;
  /** Ends the job in hand, and those that wait behind it. */
  #cancel = new AbortController();

  /**
   * @param {import("./work.js").Work} work
   * @param {import("./view.js").View} view
   * @param {Promise<unknown>} loaded  No piece is added before the list has been read.
   */
  constructor(work, view, loaded) {
    this.#queue = loaded;
    this.work = work;
    this.pieces = work.pieces;
    this.view = view;
    for (const id of ["open", "choose"]) on(button(id), "click", () => input("file").click());
    on(input("file"), "change", () => {
      const files = [...(input("file").files ?? [])];
      input("file").value = "";
      return this.open(files);
    });
    on(button("record"), "click", () => this.#record("microphone"));
    on(button("keyboard"), "click", () => this.#record("keyboard"));
    on(button("cancel"), "click", () => {
      this.#cancel.abort();
      this.#cancel = new AbortController();
    });
    for (const kind of ["dragover", "dragleave", "drop"]) {
      document.addEventListener(kind, (event) => {
        event.preventDefault();
        document.body.classList.toggle("dragging", kind === "dragover");
      });
    }
    document.addEventListener("drop", ({ dataTransfer }) =>
      this.open([...(dataTransfer?.files ?? [])]).catch(complain),
    );
  }

  /** Carries on with whatever a reload or a stopped program broke off. */
  async resume() {
    if (this.#jobs) return; // the user has been quicker
    const due = this.pieces.all.filter((piece) => !piece.isWritten && piece.retries > 0);
    for (const piece of due) await this.pieces.save(Object.assign(piece, { retries: piece.retries - 1 }));
    await Promise.all(due.map((piece) => this.write(piece)));
  }

  /** @param {File[]} files  Each becomes a piece. */
  async open(files) {
    if (!files.length) return;
    if (!this.#jobs) tell("");
    await this.#inTurn(async (signal) => {
      const added = [];
      for (const file of files) {
        this.#showActivity(`Reading ${file.name}`);
        try {
          await checkFile(file);
          added.push(this.pieces.create(file.name));
          await this.pieces.setSource(added[added.length - 1], file);
        } catch (error) {
          tellAlso(`${file.name}: ${causeOf(error)}`);
        }
      }
      for (const [index, piece] of added.entries())
        await this.#transcribe(piece, signal, {
          isFreshFile: true,
          count: added.length > 1 ? ` (${index + 1} of ${added.length})` : "",
        });
      const written = added.filter((piece) => piece.isWritten).length;
      if (written > 1) tellAlso(`${written} scores were written. This is the last; the others are under Pieces.`);
    });
  }

  /** @param {Piece} piece  One that has a source and no score yet. */
  write(piece) {
    return this.#inTurn((signal) => this.#transcribe(piece, signal));
  }

  /**
   * @param {Piece} piece
   * @param {AbortSignal} signal
   * @param {{isFreshFile?: boolean, count?: string}} [options]
   */
  async #transcribe(piece, signal, { isFreshFile = false, count = "" } = {}) {
    /** @type {Sound[]} */
    const heard = [];
    /** @param {{heard?: Sound[], progress?: number, remark?: string}} news */
    const report = (news) => {
      if (news.remark) tellAlso(`${piece.name}: ${news.remark}`);
      if (news.progress) element("progress", HTMLProgressElement).value = news.progress;
      for (const note of news.heard ?? []) heard.push(note);
      this.view.showHeard(heard, heard.at(-1)?.offset ?? 0);
    };
    this.#showActivity(`Listening to ${piece.name}${count}`);
    try {
      const file = await this.pieces.sourceOf(piece);
      if (!file) throw new Error("the browser no longer has this file.");
      await this.work.open(piece, await api.transcribe(file, piece.title, report, signal));
    } catch (error) {
      const canRetry = error instanceof api.Unreachable;
      if (!signal.aborted) tellAlso(`${piece.name}: ${causeOf(error)}`);
      // The user still has a file that was just given. Anything else may be only here.
      if (!canRetry && isFreshFile) return this.pieces.remove(piece);
      tellAlso(`“${piece.title}” is kept under Pieces, where you can write its score or download it.`);
      if (!canRetry) await this.pieces.save(Object.assign(piece, { retries: 0 }));
    }
  }

  /** @param {keyof TAKES} take */
  async #record(take) {
    if (this.#jobs) return;
    tell("");
    await this.#inTurn(async (signal) => {
      const piece = await this.#recordUntilStopped(take, signal);
      if (piece) await this.#transcribe(piece, signal);
      else if (!signal.aborted) tellAlso("Nothing was played.");
    });
  }

  /**
   * @param {keyof TAKES} take
   * @param {AbortSignal} signal
   */
  async #recordUntilStopped(take, signal) {
    const { record, name, activity } = TAKES[take];
    const title = `${name.split(".")[0]} ${this.pieces.listed.filter((other) => other.take === take).length + 1}`;
    /** @type {Piece | undefined} */
    let piece;
    /** @type {TakeObserver} */
    const observer = {
      keep: (block) =>
        signal.aborted || this.pieces.extendTake((piece ??= this.pieces.create(name, { take, title })), block),
      meter: (time, level) => {
        part("elapsed").textContent = clockText(time).slice(0, -2);
        element("level", HTMLMeterElement).value = level;
      },
      show: (notes, time) => signal.aborted || this.view.showHeard(notes, time),
    };
    observer.meter(0, 0);
    this.#showActivity(`Waiting for the ${take}`);
    // The browser's question may never be answered.
    const starting = record(observer);
    const stop = await Promise.race([starting, aborted(signal)]);
    if (!stop) return void starting.then((late) => late()).catch(() => {});

    this.#showActivity(activity, true);
    await new Promise((resolve) => button("stop").addEventListener("click", resolve, { once: true }));
    button("stop").disabled = true;
    await stop();
    return piece;
  }

  /**
   * Stop keeps its place until the take is written, so that a second click on it hits nothing else.
   * @param {string} activity
   * @param {boolean} [isRecording]
   */
  #showActivity(activity, isRecording = false) {
    part("activity").textContent = activity;
    part("progress").removeAttribute("value");
    part("waiting").classList.toggle("recording", isRecording);
    this.view.showHeard([], 0);
    if (isRecording) Object.assign(button("stop"), { hidden: false, disabled: false }).focus();
  }

  /** @param {(signal: AbortSignal) => Promise<unknown>} job */
  #inTurn(job) {
    const { signal } = this.#cancel;
    const count = (/** @type {number} */ step) => {
      this.#jobs += step;
      for (const id of ["pieces", "open", "record", "keyboard"]) button(id).disabled = this.#jobs > 0;
      if (step < 0) button("stop").hidden = true;
      this.view.setWaiting(this.#jobs > 0);
    };
    count(1);
    const done = this.#queue.then(() => job(signal)).finally(() => count(-1));
    this.#queue = done.catch(() => {});
    return done;
  }
}
