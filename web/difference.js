// One JSON text in terms of another, so that an answer or a step of the history holds little more than what changed.

/**
 * @param {string} old
 * @param {Difference} parts
 */
export const patched = (old, parts) =>
  parts.map((part) => (typeof part === "string" ? part : old.slice(...part))).join("");
