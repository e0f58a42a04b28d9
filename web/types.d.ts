// The parts of earscore's JSON (docs/formats.md) and of its answers that the page reads, and the page's own records.
// Times are seconds in the source.

/** All that playing and drawing need. */
interface Sound {
  onset: number;
  offset: number;
  pitch: number;
  velocity?: number;
  confidence?: number;
  id?: number;
  hand?: "left" | "right";
}

interface Note extends Sound {
  id: number;
  name: string;
  voice: number;
  part?: number;
  melody?: boolean;
}

interface Transcription {
  title?: string;
  notes: Note[];
  parts?: { name: string }[];
  tuning_cents?: number;
  reference_pitch?: number;
  style?: Record<string, string>;
  other_readings?: { time_signature: string; tempo: number }[];
}

interface Bar {
  number: number;
  start: number;
  end: number;
  time_signature: string;
  tempo: number;
  key: string;
  doubtful: boolean;
  shortest: string;
  swing: string;
}

/** One system of the score. */
interface Line {
  start: number;
  first_bar: number;
  bars: number;
  digest: string;
  musicxml: string;
  /** Sent at once if few lines have changed. */
  svg?: string;
}

/** New text, and spans [from, to) of the old. */
type Difference = (string | [number, number])[];

interface Step {
  forward: Difference;
  back: Difference;
}

/** What the program says of a transcription, so that the page need not work it out. */
interface Score {
  summary: string;
  bars: Bar[];
  /** Each part's name, and that of its instrument. */
  players: { name: string; instrument: string; staves: number }[];
  /** Those that can be chosen. */
  instruments: string[];
  /** For each note: start, end, and value in quarters. */
  written: [number, number, string][];
  lines: Line[];
  /** From the transcription that was sent to the edited one. */
  step: Step;
  cursor?: number;
  added?: number[];
}

/** A correction, which only the program understands. */
type Edit = { edit: string } & Record<string, unknown>;

interface Explanation {
  text: string;
  alternatives: { label: string; edit: Edit }[];
}

interface Tap {
  time: number;
  downbeat: boolean;
}

/** Seconds, status and two data bytes. */
type MidiMessage = [number, number, number, number];

/** An entry in the list of pieces. */
interface Piece {
  /** When it was begun, in milliseconds since 1970. */
  id: string;
  title: string;
  /** Of its source file. */
  name: string;
  /** Set if it was recorded on this page, so that no other copy exists. */
  take?: "microphone" | "keyboard";
  /** Until it is written, it has only a source. */
  isWritten: boolean;
  /** How many more times loading the page will try to write it. */
  retries: number;
  /** Set if it is a take of the piece with this id, and so is never written. */
  takeOf?: string;
  /** A take that has been found to be of its piece. */
  isReviewed?: boolean;
  summary?: string;
}

/** What a recorder tells, several times a second. */
interface TakeObserver {
  /** Milliseconds between its calls, if not the usual. */
  every?: number;
  /** The next stretch of the take. */
  keep(block: Blob | MidiMessage[]): void;
  /** `level` is from 0 to 1. */
  meter(time: number, level: number): void;
  /** Without it, no notes are looked for. */
  show?(notes: Sound[], time: number): void;
}

/** Starts to record, and gives the function that stops it. */
type Recorder = (observer: TakeObserver) => Promise<() => Promise<void>>;

/** Where a player has got to. The numbers are in the ids of the engraved bar and note. */
interface Place {
  bar: string;
  bar_index: number;
  note: number;
}

/** See docs/practising.md. */
interface Review {
  findings: { time: number; text: string; delay?: number }[];
  passages: { text: string }[];
  takes: { name: string; text: string }[];
  /** On how the bars fare from take to take. */
  words: string[];
  /** SVG. */
  pages: string[];
  /** Of the last take, unless it is sound. */
  notes: Sound[];
}
