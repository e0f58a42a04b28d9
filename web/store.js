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

/** @param {IDBTransactionMode} mode */
const things = async (mode) => (await database).transaction("things", mode).objectStore("things");

/** @param {string} prefix */
const startingWith = (prefix) => IDBKeyRange.bound(prefix, `${prefix}\uffff`);

/**
 * @param {string} key
 * @param {unknown} value
 * @returns {Promise<void>}
 */
export async function put(key, value) {
  const { transaction } = (await things("readwrite")).put(value, key);
  return new Promise((resolve, reject) => {
    transaction?.addEventListener("complete", () => resolve());
    transaction?.addEventListener("abort", () =>
      reject(new Error("The browser has no room to keep this work. Download it as JSON, so that it is not lost.")),
    );
  });
}

/** @param {string} key */
export const get = async (key) => result((await things("readonly")).get(key));

/** @param {string} prefix */
export const getAll = async (prefix) => result((await things("readonly")).getAll(startingWith(prefix)));

/**
 * @param {string} prefix
 * @param {unknown[]} [except]
 */
export async function removeAll(prefix, except = []) {
  const store = await things("readwrite");
  const keys = await result(store.getAllKeys(startingWith(prefix)));
  await Promise.all(keys.filter((key) => !except.includes(key)).map((key) => result(store.delete(key))));
}
