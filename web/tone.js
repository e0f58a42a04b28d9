// The sound of one note: a plain tone that dies away like a string.

/**
 * @param {AudioNode} out
 * @param {Sound} note
 * @param {number} start  On the audio clock.
 * @param {number} length
 */
export function sound(out, note, start, length) {
  const { context } = out;
  const tone = new OscillatorNode(context, {
    frequency: 440 * 2 ** ((note.pitch - 69) / 12),
    periodicWave: new PeriodicWave(context, { imag: [0, 1, 0.55, 0.3, 0.2, 0.1, 0.06, 0.03] }),
  });
  const loudness = new GainNode(context, { gain: 0 });
  loudness.gain.setTargetAtTime(0.03 + 0.17 * ((note.velocity ?? 64) / 127) ** 2, start, 0.002);
  loudness.gain.setTargetAtTime(0, start + 0.015, 0.9 * 2 ** ((60 - note.pitch) / 30));
  loudness.gain.setTargetAtTime(0, start + Math.max(0.06, length), 0.04);
  tone.connect(loudness).connect(out);
  tone.start(start);
  tone.stop(start + length + 0.4);
}
