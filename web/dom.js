// Finding the page's elements, listening to them, and its notice.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page has no ${id}.`);
  return found;
}

/** @param {string} id */
export const button = (id) => element(id, HTMLButtonElement);
/** @param {string} id */
export const input = (id) => element(id, HTMLInputElement);
/** @param {string} id */
export const menu = (id) => element(id, HTMLSelectElement);
/** @param {string} id */
export const part = (id) => element(id, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

/**
 * @param {string} label
 * @param {() => unknown} action
 */
export function makeButton(label, action) {
  const made = make("button", { textContent: label });
  on(made, "click", action);
  return made;
}

/** @param {string} text  Nothing hides the notice. */
export function tell(text) {
  part("notice-text").textContent = text;
  part("notice").hidden = !text;
}

/** @param {string} text  It joins what the notice says already. */
export function tellAlso(text) {
  const said = part("notice-text").textContent ?? "";
  if (!said.includes(text)) tell(said ? `${said}\n${text}` : text);
}

/** @param {unknown} error */
export const causeOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export function complain(error) {
  tellAlso(causeOf(error).replace(/^(?!earscore)./, (letter) => letter.toUpperCase()));
}

/**
 * Runs an action at each event, and shows what goes wrong.
 * @param {EventTarget} target
 * @param {string} event
 * @param {() => unknown} action
 */
export function on(target, event, action) {
  target.addEventListener(event, async () => {
    try {
      await action();
    } catch (error) {
      complain(error);
    }
  });
}

/** @type {EventTarget | null} */
let unfinished = null;
document.addEventListener("input", ({ target }) => (unfinished = isTextBox(target) ? target : null), true);
for (const event of ["change", "focusout"]) document.addEventListener(event, () => (unfinished = null), true);

/** @param {EventTarget | null} target */
export const isTextBox = (target) => target instanceof HTMLInputElement && ["text", "number"].includes(target.type);

/**
 * Whether a box holds typing that has not been entered yet.
 * @param {EventTarget | null} target
 */
export const isUnfinished = (target) => target === unfinished;

/**
 * @param {HTMLInputElement | HTMLSelectElement} control
 * @param {string} value
 */
export function showValue(control, value) {
  if (!isUnfinished(control) && control.value !== value) control.value = value;
}

/** @param {number} seconds */
export function clockText(seconds) {
  const tenths = Math.floor(seconds * 10);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}
