// One JSON text in terms of another, so that a step of the history takes little more room than what it changed.

/** @typedef {(string | [number, number])[]} Difference  New text, and spans [from, to) of the old. */

/**
 * Both ways between two texts. They are compared object by object, since a note or a beat changes as a whole.
 * @param {string} before
 * @param {string} after
 */
export function differences(before, after) {
  return { forward: difference(before, after), back: difference(after, before) };
}

/**
 * @param {string} old
 * @param {string} text
 */
function difference(old, text) {
  /** @type {Difference} */
  const parts = [];
  const find = finderIn(old);
  /** @type {[number, number] | undefined} */
  let span;
  for (const object of objectsOf(text)) {
    if (span && old.slice(span[1], span[1] + object.length) === object) {
      span[1] += object.length;
      continue;
    }
    const place = find(object);
    span = place === undefined ? undefined : [place, place + object.length];
    parts.push(span ?? object);
  }
  return parts;
}

/** @param {string} text */
const objectsOf = (text) => text.match(/[^}]*}|[^}]+/g) ?? [];

/**
 * A few searches are quicker than an index, and most edits need only a few.
 * @param {string} text
 * @returns {(object: string) => number | undefined}
 */
function finderIn(text) {
  let searchesLeft = 16;
  /** @type {Map<string, number>} */
  const index = new Map();
  return (object) => {
    if (searchesLeft-- > 0) {
      const place = text.indexOf(object);
      return place < 0 ? undefined : place;
    }
    if (!index.size) objectsOf(text).reduce((place, each) => (index.set(each, place), place + each.length), 0);
    return index.get(object);
  };
}

/**
 * @param {string} old
 * @param {Difference} parts
 */
export const patched = (old, parts) =>
  parts.map((part) => (typeof part === "string" ? part : old.slice(...part))).join("");
