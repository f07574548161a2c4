// The messages between the page and the engine. `src/front/web/messages.rs` is the other end.
// Offsets into a text count UTF-16 units, as JavaScript does.

export type Level = "easy" | "2" | "3" | "4" | "medium" | "6" | "7" | "8" | "9" | "hard";

/** A rule file. `isFile` if it stands for the one that the server was given, whose bases lie beside it. */
export interface Rules {
  name: string;
  text: string;
  isFile: boolean;
}

/** A person, or the computer at some level. */
export interface Seat {
  name: string;
  level: Level | null;
}

/** All that there is to a game in progress. The page keeps it, and sends it with each question. */
export interface Table {
  rules: Rules;
  options: Record<string, number | boolean>;
  position: string | null;
  /** Moves as they are written, changes of sides and resignations. */
  steps: string[];
  /** How many of the steps are on the board. */
  at: number;
  seats: Seat[];
  /** Overrides `may swap`. */
  pieRule: boolean | null;
}

/** A step that can be taken, and the cells to pick for it: all of `from`, and then all of `to`. */
export interface Offer {
  step: string;
  label: string;
  from: string[];
  to: string[];
  /** Cells that stand for `to`, such as the rest of a column into which a piece falls. */
  also: string[];
  /** Where a sowing ends. */
  ends: string[];
  /** An index into `View.pieces`, where the kind is part of the choice. */
  piece: number | null;
}

export interface Player {
  /** The name in the rules. */
  side: string;
  name: string;
  seat: number;
  colour: string;
  icon: string | null;
  facts: string[];
}

export interface Piece {
  name: string;
  icon: string;
  needsKey: boolean;
  kind: string;
}

export interface Step {
  label: string;
  player: number;
  seat: number;
  round: number;
  isChance: boolean;
}

export interface Option {
  name: string;
  value: number | boolean;
  bounds: [number, number] | null;
}

export interface View {
  title: string;
  about: string | null;
  options: Option[];
  hasPieRule: boolean;
  svg: string;
  /** What stands on each cell, in words. Empty if nothing does. */
  cells: Record<string, string>;
  pieces: Piece[];
  players: Player[];
  facts: string[];
  toMove: number | null;
  isChance: boolean;
  standing: string;
  /** What the latest steps did. */
  news: string[];
  offers: Offer[];
  last: { from: string[]; to: string[] };
  /** The steps as far as they are legal, and why the next is not. */
  line: Step[];
  misfit: string | null;
  position: string;
}

export interface Problem {
  isError: boolean;
  message: string;
  help: string | null;
  place: string | null;
  span: [number, number] | null;
  fix: { span: [number, number]; text: string } | null;
  moves: string[] | null;
}

export interface Worth {
  step: string;
  label: string;
  words: string;
  tone: "good" | "even" | "bad";
  isProven: boolean;
}

/** A choice in a game, and what it left its player: from 0 for a loss to 1 for a win. */
export interface Fortune {
  at: number;
  player: number;
  score: number;
  isProven: boolean;
  words: string;
  mistake: string | null;
}

export interface Review {
  fortunes: Fortune[];
  verdict: string;
  thrownAt: number | null;
}

export interface Puzzle {
  steps: string[];
  answer: string;
  turns: number;
  task: string;
}

export interface Completions {
  span: [number, number];
  offers: { label: string; insert: string; detail: string | null }[];
}

export interface Shelf {
  family: string;
  games: { name: string; title: string; summary: string }[];
}

/** The server's file as it is on disk. `version` changes with its bases too. */
export interface Disk {
  text: string;
  version: string;
}

type Search = { table: Table; seconds: number };

/** Each question, and its answer. A search may also answer early, with what it has so far. */
export interface Messages {
  gallery: [object, Shelf[]];
  picture: [{ name: string }, string];
  shipped: [{ name: string }, Rules];
  starter: [object, Rules];
  view: [{ table: Table }, View];
  about: [{ table: Table }, { heading: string; lines: string[] }[]];
  refusal: [{ table: Table; attempt: string }, string];
  amend: [{ table: Table; change: string }, string];
  save: [{ table: Table }, { saved: string; record: string }];
  load: [{ table: Table; text: string }, Table];
  colours: [{ rules: Rules }, [number, number, string][]];
  problems: [{ rules: Rules }, Problem[]];
  complete: [{ rules: Rules; offset: number }, Completions];
  point: [{ table: Table; span: [number, number] }, { cells: string[]; words: string } | null];
  format: [{ rules: Rules }, string];
  think: [Search, string];
  /** Whether there is more to learn. */
  learn: [Search, boolean];
  hint: [Search, { step: string; words: string }];
  values: [Search, Worth[]];
  review: [Search, Review];
  check: [Search, { problems: Problem[]; summary: string[] }];
  report: [Search, { headline: string; findings: string[]; html: string }];
  puzzles: [Search & { turns: number }, Puzzle[]];
  judge: [
    Search & { turns: number; step: string },
    { verdict: "right" | "solved" | "wrong"; words: string; replies: string[]; turns: number },
  ];
  read: [object, Disk | null];
  write: [{ text: string; over: string }, Disk];
}

export type Question<Name extends keyof Messages> = Messages[Name][0];
export type Answer<Name extends keyof Messages> = Messages[Name][1];
export type Reply = { answer: unknown } | { error: string } | { soFar: unknown };

/** A way to reach the engine. A search that is stopped before it has anything replies with nothing. */
export interface Carrier {
  send(message: object): Promise<Reply>;
  start(message: object): { reply: Promise<Reply | null>; stop(): void };
}

/** What the page is given when it opens. */
export interface Boot {
  /** The game to go straight into, and a name for it that changes if it does. */
  game: { id: string; table: Table } | null;
  /** Tells one run of the server from the next. */
  run: number | null;
  /** The engine as WebAssembly, deflated and in base 64, and the script that starts it. Without them there is a server. */
  module: { loader: string; packed: string } | null;
  seed: number | null;
}
