// Finds out whether this browser can play a file.

/**
 * @param {string} address
 * @returns {Promise<HTMLAudioElement | undefined>}
 */
const loaded = (address) =>
  new Promise((resolve) => {
    const audio = new Audio(address);
    audio.onloadedmetadata = () => resolve(audio);
    audio.onerror = () => resolve(undefined);
  });

/**
 * A video whose picture can be decoded loads even if its sound cannot be. Each browser tells that in its own way.
 * @param {any} audio
 */
const hasSound = (audio) =>
  audio.mozHasAudio ?? (audio.audioTracks ?? audio.captureStream?.().getAudioTracks())?.length !== 0;

/**
 * An element that plays the file, if there can be one.
 * @param {Blob} file
 */
export async function audioOf(file) {
  const address = URL.createObjectURL(file);
  const probe = await loaded(address);
  const canPlay = probe && hasSound(probe);
  probe?.removeAttribute("src");
  probe?.load();
  if (canPlay) return loaded(address); // a fresh one, since capturing may take an element's sound away
  URL.revokeObjectURL(address);
  return undefined;
}
