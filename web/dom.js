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

/** @param {string} text  Nothing hides the notice. */
export function tell(text) {
  part("notice-text").textContent = text;
  part("notice").hidden = !text;
}

/** @param {unknown} error */
export function complain(error) {
  const text = error instanceof Error ? error.message : String(error);
  tell(text.charAt(0).toUpperCase() + text.slice(1));
}

/**
 * Runs an action at each event, and shows what goes wrong.
 * @param {HTMLElement} target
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
