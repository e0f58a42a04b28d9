// The microphone's samples as a file.

export const SAMPLE_RATE = 16000; // what earscore hears

/** @param {Blob[]} blocks  32-bit floats. */
export function asWav(blocks) {
  const samples = new Blob(blocks);
  const text = (/** @type {string} */ letters) => new TextEncoder().encode(letters);
  const format = [
    new Uint32Array([16]),
    new Uint16Array([3, 1]),
    new Uint32Array([SAMPLE_RATE, 4 * SAMPLE_RATE]),
    new Uint16Array([4, 32]),
  ];
  const head = [text("RIFF"), new Uint32Array([samples.size + 36]), text("WAVEfmt "), ...format, text("data")];
  return new Blob([...head, new Uint32Array([samples.size]), samples], { type: "audio/wav" });
}
