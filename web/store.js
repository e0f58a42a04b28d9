// What outlasts a reload or a crash, in the browser's own database.

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

const opening = indexedDB.open("earscore");
opening.onupgradeneeded = () => opening.result.createObjectStore("things");
const database = result(opening);
let writesUnderWay = 0;

/** @param {IDBTransactionMode} mode */
const things = async (mode) => (await database).transaction("things", mode).objectStore("things");

/** @param {string} prefix */
const startingWith = (prefix) => IDBKeyRange.bound(prefix, `${prefix}\uffff`);

/**
 * A key that sorts by its number.
 * @param {string} prefix
 * @param {number} number
 */
export const numbered = (prefix, number) => prefix + String(number).padStart(9, "0");

/**
 * All of it happens, or none. Writes take effect in the order of the calls.
 * @param {Record<string, unknown>} entries  An undefined value removes its key.
 * @param {string[]} [prefixes]  Whatever starts with one is removed first.
 */
export async function write(entries, prefixes = []) {
  writesUnderWay++;
  try {
    const store = await things("readwrite");
    for (const prefix of prefixes) store.delete(startingWith(prefix));
    for (const [key, value] of Object.entries(entries)) {
      if (value === undefined) store.delete(key);
      else store.put(value, key);
    }
    store.transaction.commit(); // so that it goes through even if the page is closed now
    await new Promise((resolve, reject) => Object.assign(store.transaction, { oncomplete: resolve, onabort: reject }));
  } catch (cause) {
    throw new Error("The browser has no room to keep this work. Download it, or delete a piece.", { cause });
  } finally {
    writesUnderWay--;
  }
}

export const isWriting = () => writesUnderWay > 0;

/** @param {string} key */
export const get = async (key) => result((await things("readonly")).get(key));

/** @param {string} prefix */
export const getAll = async (prefix) => result((await things("readonly")).getAll(startingWith(prefix)));

/** @param {string} prefix */
export const keys = async (prefix) =>
  (await result((await things("readonly")).getAllKeys(startingWith(prefix)))).map(String);

/** Nothing can be written after this. */
export const close = async () => (await database).close();
