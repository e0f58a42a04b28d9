// Practising a piece: its takes, each followed while it is played and reviewed when it ends.

import * as api from "./api.js";
import { button, complain, element, input, make, menu, on, part, tell } from "./dom.js";
import { download, downloadSource } from "./downloads.js";
import { FindingList } from "./finding-list.js";
import { recordFollowed } from "./followed-take.js";
import { checkFile } from "./intake.js";
import { isMusicXml } from "./pieces.js";
import { PracticeSheet } from "./practice-sheet.js";

const MOST_COMPARED = 5;
const dialog = element("practice", HTMLDialogElement);

export class Practice {
  sheet = new PracticeSheet(part("practice-pages"));
  findings = new FindingList(this.sheet);
  /** @type {{piece: Piece, score: Blob, pages: string[]} | undefined} */
  #open;
  /** @type {Piece[]} Those of the review that is shown. */
  #reviewed = [];
  /** Ends what is being done. */
  #job = new AbortController();

  /** @param {import("./view.js").View} view */
  constructor(view) {
    this.view = view;
    this.pieces = view.work.pieces;
    on(button("practise"), "click", () => this.#enter());
    on(button("practise-microphone"), "click", () => this.#play("microphone"));
    on(button("practise-keyboard"), "click", () => this.#play("keyboard"));
    on(button("practise-file"), "click", () => input("take-file").click());
    on(input("take-file"), "change", () => this.#addFile());
    on(menu("takes"), "change", () => this.#do("Listening", (signal) => this.#review(signal)));
    on(input("compare"), "change", () => this.#do("Listening", (signal) => this.#review(signal)));
    on(button("marked-pdf"), "click", () => this.#downloadMarked());
    on(button("take-source"), "click", () => this.#chosen && downloadSource(this.pieces, this.#chosen));
    on(button("delete-take"), "click", () => this.#deleteTake());
    on(button("close-practice"), "click", () => dialog.close());
    on(document, "drop", () => dialog.close());
    on(dialog, "close", () => {
      this.#job.abort();
      this.findings.clear();
      this.sheet.show([]);
      part("ruler").after(part("notice"));
    });
  }

  get #takes() {
    return this.#open ? this.pieces.takesOf(this.#open.piece) : [];
  }

  get #chosen() {
    return this.#takes.find(({ id }) => id === menu("takes").value);
  }

  async #enter() {
    if (dialog.open) return;
    const { work, player } = this.view;
    player.pause();
    this.#open = undefined;
    this.#listTakes();
    part("practice-title").textContent = work.piece?.title ?? "";
    part("practice-body").prepend(part("notice")); // the dialog would cover it
    dialog.showModal();
    await this.#do("Laying the score out", async (signal) => {
      const [state, piece] = [await work.settled(), work.piece];
      if (!state || !piece) return;
      // Until it is corrected, someone else's score is shown as they engraved it.
      const source = isMusicXml(piece) && !work.canUndo ? await this.pieces.sourceOf(piece) : undefined;
      const score = source ?? new Blob([state.text]);
      this.#open = { piece, score, pages: await api.practicePages(score, signal) };
      this.#listTakes();
      await this.#review(signal);
    });
  }

  /** @param {NonNullable<Piece["take"]>} kind */
  async #play(kind) {
    const open = this.#open;
    if (!open || dialog.dataset.state !== "idle") return;
    await this.#do(`Waiting for the ${kind}`, async (signal) => {
      this.#showPlain();
      const take = await recordFollowed(kind, {
        score: open.score,
        signal,
        create: (name) => this.pieces.createTake(open.piece, name, kind),
        extend: (piece, block) => this.pieces.extendTake(piece, block),
        started: () => {
          this.#setState("playing", "Play: the cursor will follow");
          button("end-take").focus();
        },
        moved: (place) => {
          this.sheet.moveCursor(place);
          part("practice-status").textContent = `Bar ${place.bar}`;
        },
      });
      signal.throwIfAborted();
      this.#setState("busy", "Listening");
      this.#listTakes();
      await this.#review(signal);
      if (!take) tell("Nothing was played.");
    });
  }

  async #addFile() {
    const [file, open] = [input("take-file").files?.[0], this.#open];
    input("take-file").value = "";
    if (!file || !open) return;
    await this.#do("Listening", async (signal) => {
      await checkFile(file);
      await this.pieces.setSource(this.pieces.createTake(open.piece, file.name), file);
      this.#listTakes();
      await this.#review(signal);
    });
  }

  async #deleteTake() {
    const take = this.#chosen;
    if (!take || !confirm(`Delete “${take.title}”? This cannot be undone.`)) return;
    await this.#do("Listening", async (signal) => {
      await this.pieces.remove(take);
      this.#listTakes();
      await this.#review(signal);
    });
  }

  #downloadMarked() {
    const [open, takes] = [this.#open, this.#reviewed];
    if (!open || !takes.length) return;
    return this.#do("Drawing the pages", async (signal) => {
      const pdf = await api.reviewAsPdf(await this.#filesOf(takes), signal);
      download(pdf, open.piece, `, ${takes[takes.length - 1].title}.pdf`);
    });
  }

  /** @param {Piece[]} takes  Their sources, and then the score. */
  async #filesOf(takes) {
    const files = [];
    for (const take of takes) {
      const source = await this.pieces.sourceOf(take);
      if (!source) throw new Error(`The browser no longer has “${take.title}”.`);
      files.push(new File([source], take.title));
    }
    return [...files, new File([this.#open?.score ?? ""], this.#open?.piece.title || "the score")];
  }

  /** @param {AbortSignal} signal */
  async #review(signal) {
    this.#showPlain();
    const take = this.#chosen;
    if (!take) return;
    const earlier = this.#takes.filter((other) => input("compare").checked && other.id < take.id && other.isReviewed);
    const takes = [...earlier, take].slice(-MOST_COMPARED);
    const files = await this.#filesOf(takes);
    const review = await api.review(files, signal);
    signal.throwIfAborted();
    this.#reviewed = takes;
    this.sheet.show(review.pages);
    await this.findings.show(review, files[takes.length - 1]);
    if (!take.isReviewed) await this.pieces.save(Object.assign(take, { isReviewed: true }));
  }

  #showPlain() {
    this.#reviewed = [];
    this.findings.clear();
    this.sheet.show(this.#open?.pages ?? []);
  }

  /** The latest is chosen. */
  #listTakes() {
    const options = this.#takes.map(({ id, title }) => make("option", { value: id, textContent: title }));
    menu("takes").replaceChildren(...options.reverse());
    part("take-tools").hidden = !options.length;
    part("no-takes").hidden = options.length > 0;
  }

  /**
   * @param {"idle" | "busy" | "playing"} state
   * @param {string} status
   */
  #setState(state, status) {
    dialog.dataset.state = state;
    part("practice-status").textContent = status;
    for (const id of ["take-sources", "take-tools"])
      element(id, HTMLFieldSetElement).disabled = state !== "idle" || !this.#open;
    button("marked-pdf").disabled = !this.#reviewed.length;
  }

  /**
   * One thing is done at a time, and closing the dialog ends it.
   * @param {string} status
   * @param {(signal: AbortSignal) => Promise<unknown>} job
   */
  async #do(status, job) {
    this.#job.abort();
    const { signal } = (this.#job = new AbortController());
    tell("");
    this.#setState("busy", status);
    await job(signal).catch((error) => signal.aborted || complain(error));
    if (!signal.aborted) this.#setState("idle", "");
  }
}
