// Corrections to a transcription's JSON. What one takes away, the program infers again.

/**
 * @param {Beat[]} beats
 * @param {number} position  In beats from the first.
 */
export function timeAt(beats, position) {
  const beat = Math.max(0, Math.min(beats.length - 2, Math.floor(position)));
  return beats[beat].time + (position - beat) * (beats[beat + 1].time - beats[beat].time);
}

/** @param {string} [text]  Such as "3/2". */
export function fraction(text = "0") {
  const [numerator, denominator = 1] = text.split("/").map(Number);
  return numerator / denominator;
}

/**
 * Notes are known by their onset and pitch, since an edit changes their order.
 * @param {Note} note
 */
export const identity = (note) => `${note.onset.toFixed(4)} ${note.pitch}`;

/** @param {Transcription} transcription */
export function forgetRhythms(transcription) {
  for (const note of transcription.notes) delete note.position;
}

/**
 * @param {Transcription} transcription
 * @param {Set<string>} chosen  Follows the notes as they move.
 * @param {(note: Note) => void} edit
 */
export function editNotes(transcription, chosen, edit) {
  const notes = transcription.notes.filter((note) => chosen.has(identity(note)));
  notes.forEach(edit);
  chosen.clear();
  for (const note of notes) chosen.add(identity(note));
}

/**
 * @param {Note} note
 * @param {number} seconds
 * @param {number} semitones
 */
export function moveNote(note, seconds, semitones) {
  const shift = Math.max(seconds, -note.onset);
  const pitch = Math.max(0, Math.min(127, note.pitch + semitones));
  Object.assign(note, { onset: note.onset + shift, offset: note.offset + shift, pitch, confidence: 1 });
  if (shift) delete note.position;
}

/**
 * It takes the hand and the part of the note that is nearest.
 * @param {Transcription} transcription
 * @param {number} onset
 * @param {number} length
 * @param {number} pitch
 */
export function addNote(transcription, onset, length, pitch) {
  const distance = (/** @type {Note} */ note) => Math.abs(note.pitch - pitch) + 6 * Math.abs(note.onset - onset);
  const { hand, part, velocity } = transcription.notes.reduce((a, b) => (distance(b) < distance(a) ? b : a));
  const note = { onset, offset: onset + length, pitch, hand, part, velocity };
  transcription.notes.push(note);
  return note;
}

/**
 * Moves every bar line from one bar on. The bar before it grows or shrinks, unless this is the first.
 * @param {Transcription & {time_signatures?: {time: number, numerator: number, denominator: number}[]}} transcription
 * @param {Bar} bar
 * @param {boolean} isFirst
 * @param {number} step  -1 for a beat earlier, 1 for a beat later.
 */
export function moveBarLines({ beats, time_signatures: signatures = [] }, bar, isFirst, step) {
  const [numerator] = bar.time_signature.split("/").map(Number);
  const length = numerator > 3 && numerator % 3 === 0 ? numerator / 3 : numerator;
  const before = beats.map((beat) => beat.downbeat);
  const from = isFirst ? 0 : Math.max(0, bar.first_beat + Math.min(0, step));
  for (let beat = from; beat < beats.length; beat++) {
    const origin = beat - step;
    beats[beat].downbeat = before[origin] ?? before[origin + step * length] ?? false;
  }
  for (const signature of signatures) {
    const beat = beats.findIndex(({ time }) => time === signature.time);
    if (beat >= Math.max(1, from)) signature.time = timeAt(beats, beat + step);
  }
  const previous = before.lastIndexOf(true, bar.first_beat - 1);
  if (isFirst || step < 0 || previous < 0) return;
  // A bar that grows needs a signature of its own; one that shrinks is given it by the program.
  const held = signatures.findLast(({ time }) => time <= beats[previous].time) ?? signatures[0];
  const unit = held.numerator > 3 && held.numerator % 3 === 0 ? 3 : 1;
  const next = timeAt(beats, bar.first_beat + 1);
  if (!signatures.some(({ time }) => time === next)) signatures.push({ ...held, time: next });
  signatures.push({ ...held, time: beats[previous].time, numerator: unit * (bar.first_beat + 1 - previous) });
}
