// From a file, the microphone or a keyboard to a new score.

import * as api from "./api.js";
import { button, complain, element, input, on, part, tell } from "./dom.js";
import * as store from "./store.js";
import { recordKeyboard, recordMicrophone, storedTake } from "./takes.js";

/** @typedef {{source: string, name: string}} Pending */

export class Intake {
  /** @type {(() => unknown) | undefined} */
  #stop;

  /**
   * @param {import("./work.js").Work} work
   * @param {import("./view.js").View} view
   */
  constructor(work, view) {
    this.work = work;
    this.view = view;
    for (const id of ["open", "choose"]) on(button(id), "click", () => input("file").click());
    on(input("file"), "change", () => {
      const file = input("file").files?.[0];
      input("file").value = "";
      return file && this.open(file);
    });
    on(button("record"), "click", () => this.#record(recordMicrophone, "Recording"));
    on(button("keyboard"), "click", () => this.#record(recordKeyboard, "Play: the keyboard is being recorded"));
    on(button("stop"), "click", () => this.#stop?.());
    for (const kind of ["dragover", "dragleave", "drop"]) {
      document.addEventListener(kind, (event) => {
        event.preventDefault();
        document.body.classList.toggle("dragging", kind === "dragover");
      });
    }
    document.addEventListener("drop", ({ dataTransfer }) => {
      if (dataTransfer?.files[0] && !this.#stop) this.open(dataTransfer.files[0]).catch(complain);
    });
  }

  /** Carries on with whatever a reload broke off. */
  async resume() {
    const take = await storedTake();
    const pending = await store.get("pending");
    if (take) await this.open(take);
    else if (pending) await this.#transcribe(pending, await store.get(pending.source));
  }

  /** @param {File} file */
  async open(file) {
    tell("");
    try {
      await api.checkSize("transcribe", file); // before the browser stores a copy
    } catch (error) {
      return tell(`${file.name}: ${error instanceof Error ? error.message : error}`);
    }
    const pending = { source: `source/${Date.now()}`, name: file.name };
    try {
      await store.put(pending.source, file);
      await store.put("pending", pending);
      await store.removeAll("take/");
    } catch (error) {
      complain(error); // it can be transcribed all the same
    }
    await this.#transcribe(pending, file);
  }

  /**
   * @param {Pending} pending
   * @param {Blob} file
   */
  async #transcribe({ source, name }, file) {
    const cancel = new AbortController();
    const progress = element("progress", HTMLProgressElement);
    /** @type {Note[]} */
    const heard = [];
    /** @type {string[]} */
    const remarks = [];
    this.#wait(`Listening to ${name}`, "Cancel", () => cancel.abort());
    try {
      const title = name.replace(/\.[^.]*$/, "").replaceAll("_", " ");
      const report = (/** @type {{heard?: Note[], progress?: number, remark?: string}} */ news) => {
        if (news.remark) {
          remarks.push(news.remark);
          tell(`${name}: ${remarks.join("; ")}`);
        }
        if (news.progress) progress.value = news.progress;
        heard.push(...(news.heard ?? []));
        this.view.showHeard(heard, heard.at(-1)?.offset ?? 0);
      };
      await this.work.begin(await api.transcribe(file, title, report, cancel.signal), source);
      await store.removeAll("pending");
    } catch (error) {
      if (!(error instanceof api.Unreachable)) await store.removeAll("pending");
      if (!cancel.signal.aborted) tell(`${name}: ${error instanceof Error ? error.message : error}`);
    } finally {
      this.#wait();
    }
  }

  /**
   * @param {typeof recordMicrophone} record
   * @param {string} activity
   */
  async #record(record, activity) {
    tell("");
    const stop = await record((notes, time) => this.view.showHeard(notes, time));
    this.#wait(activity, "Stop, and write the score", async () => {
      button("stop").disabled = true;
      await stop().finally(() => this.#wait());
      const take = await storedTake();
      if (!take) throw new Error("Nothing was played.");
      await this.open(take);
    });
  }

  /**
   * Shows what is going on; or with no arguments, the score again.
   * @param {string} [activity]
   * @param {string} [label]
   * @param {() => unknown} [stop]
   */
  #wait(activity = "", label = "", stop = undefined) {
    this.#stop = stop;
    part("activity").textContent = activity;
    part("progress").removeAttribute("value");
    Object.assign(button("stop"), { textContent: label, disabled: false });
    for (const id of ["open", "record", "keyboard"]) button(id).disabled = Boolean(stop);
    this.view.setWaiting(Boolean(stop));
    if (stop) button("stop").focus();
  }
}
