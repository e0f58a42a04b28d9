// The parts of earscore's JSON (docs/formats.md) that the page reads, and the page's own records.

interface Note {
  onset: number;
  offset: number;
  pitch: number;
  velocity?: number;
  confidence?: number;
  part?: number;
  hand?: "left" | "right";
  name?: string;
  position?: string;
  value?: string;
}

interface Beat {
  time: number;
  downbeat: boolean;
}

interface Transcription {
  title?: string;
  notes: Note[];
  pedal: { down: number; up: number; part?: number }[];
  beats: Beat[];
  keys: { time: number; fifths: number; mode: string }[];
  other_readings: { time_signature: string; tempo: number; probability: number }[];
  doubtful_bars: number[];
}

interface Bar {
  number: number;
  start: number;
  end: number;
  first_beat: number;
  time_signature: string;
}

/** What the program answers with. */
interface Engraved {
  transcription: Transcription;
  pages: string[];
  bars: Bar[];
  tempo: number;
  summary: string;
}

type Options = Record<string, string>;

/** One state of the work, as it is stored and undone. */
interface Snapshot {
  json: string;
  /** Options that hold for every later change. */
  style: Options;
  /** The hints that the metre was last read under. */
  metre: Options;
  /** The key of the recording in the store, if there is one. */
  source?: string;
}
