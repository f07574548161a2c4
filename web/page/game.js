// A game in progress: the table that the page keeps, the engine's view of it, and the computer's turns.

/** @import { Offer, Seat, Table, View, Worth } from "./messages.js" */
/** @import { Kept } from "./store.js" */

import { pause, wantsMotion } from "./dom.js";
import { ask, learn, Searcher } from "./engine.js";
import { messageOf, toast } from "./notices.js";
import { keep } from "./store.js";

/** The computer takes at least this long over a move, so that it can be followed. */
const SHORTEST_TURN = 450;

/**
 * Something that takes the place of ordinary play, such as a puzzle.
 * @typedef {object} Mode
 * @property {() => Node} bar Its controls, for under the board.
 * @property {(step: string) => unknown} [play]
 * @property {(cell: string) => unknown} [pick]
 * @property {Table} standsFor The game that has been put aside.
 */

/**
 * `view`: the position is new. `status`: what is said of it is. `marks`: what is pointed out on the board is.
 * @typedef {"view" | "status" | "marks"} Change
 */

export class Game {
  /** @type {View | null} */
  view = null;
  /** Why there is no view. */
  failure = "";
  /** Whether the view is that of the table. */
  isSettled = false;
  isPaused = false;
  /** A hint, or why a click was refused. */
  remark = "";
  /** @type {Mode | null} */
  mode = null;
  /** @type {{ worths: Worth[], hinted: string | null, lit: string[] }} */
  marks = { worths: [], hinted: null, lit: [] };
  computer = new Searcher(() => this.tell("status"));
  adviser = new Searcher(() => this.tell("status"));
  #events = new EventTarget();
  #id;

  /**
   * @param {string} id
   * @param {Kept} kept
   * @param {AbortSignal} left fires when the visitor leaves this game
   */
  constructor(id, kept, left) {
    this.#id = id;
    this.kept = kept;
    this.left = left;
    left.addEventListener("abort", () => [this.computer.drop(), this.adviser.drop()]);
    this.update({});
  }

  get table() {
    return this.kept.table;
  }

  /** How many steps are on the board. An edit may have left fewer legal than the table has. */
  get at() {
    return Math.min(this.table.at, this.view?.line.length ?? 0);
  }

  get isComputersTurn() {
    return this.view?.toMove != null && !this.mode && !this.isPerson(this.view.players[this.view.toMove].seat);
  }

  /** Whether the computer is playing, and has to wait for a person's move. */
  get #awaitsPerson() {
    const hasComputer = this.view?.players.some((player) => !this.isPerson(player.seat));
    return hasComputer && this.view?.toMove != null && !this.mode && !this.isComputersTurn;
  }

  /** @returns {Offer[]} what a person can do now */
  get offers() {
    return this.view && this.isSettled && !this.isComputersTurn && !this.mode?.pick ? this.view.offers : [];
  }

  /**
   * @param {number} index
   * @returns {Seat}
   */
  seat(index) {
    return this.table.seats[index] ?? { name: "", level: index === 0 ? null : "medium" };
  }

  /** @param {number} seat */
  isPerson(seat) {
    return this.seat(seat).level === null;
  }

  /**
   * @param {Change} change
   * @param {() => unknown} listener
   */
  on(change, listener) {
    this.#events.addEventListener(change, () => listener(), { signal: this.left });
  }

  /** @param {Change} change */
  tell(change) {
    this.#events.dispatchEvent(new Event(change));
  }

  /** @param {Partial<Kept>} changes */
  remember(changes) {
    this.kept = { ...this.kept, ...changes };
    keep(this.#id, { ...this.kept, table: this.mode?.standsFor ?? this.table });
  }

  /** @param {Partial<Game["marks"]>} changes */
  mark(changes) {
    this.marks = { ...this.marks, ...changes };
    this.tell("marks");
  }

  /** @param {string} remark */
  say(remark) {
    this.remark = remark;
    this.tell("status");
  }

  /**
   * Changes the table, and shows it. A change that the engine refuses is taken back, and thrown.
   * @param {Partial<Table>} changes
   */
  async update(changes) {
    const before = this.table;
    const table = { ...before, ...changes };
    this.kept = { ...this.kept, table };
    this.isSettled = false;
    this.computer.drop();
    this.adviser.drop();
    this.say("");
    const view = await ask("view", { table }).catch(messageOf);
    if (this.table !== table || this.left.aborted) return;
    const isRefused = typeof view === "string" && this.view !== null;
    if (typeof view === "string") this.failure = view;
    else this.view = view;
    this.isSettled = true;
    this.marks = { worths: [], hinted: null, lit: [] };
    this.remember({ table: isRefused ? before : table });
    this.tell("view");
    if (this.isComputersTurn && !this.isPaused && this.table.at === this.table.steps.length && !this.view?.misfit) {
      this.think();
    } else if (this.#awaitsPerson) {
      learn(table, () => this.table === table && !this.left.aborted);
    }
    this.tell("status");
    if (isRefused) throw new Error(this.failure);
  }

  /**
   * Puts another game of the same rules on the table, with a way back.
   * @param {Partial<Table>} changes
   * @param {string} news
   */
  async replace(changes, news) {
    const { rules, ...before } = this.mode?.standsFor ?? this.table;
    const isUnfinished = before.steps.length > 0 && (this.mode !== null || this.view?.toMove !== null);
    this.mode = null;
    this.isPaused = false;
    await this.update(changes);
    if (isUnfinished) toast(news, ["Back to the game before", () => this.replace(before, "That game is back.")]);
  }

  /** Goes back to the game that was put aside. */
  leaveMode() {
    const before = this.mode?.standsFor;
    this.mode = null;
    return this.update({ ...before });
  }

  /** @param {string[]} steps to take from the position on the board */
  advance(steps) {
    const all = [...this.table.steps.slice(0, this.at), ...steps];
    return this.update({ steps: all, at: all.length });
  }

  /** @param {string} step a person's */
  play(step) {
    this.isPaused = false;
    return this.mode?.play ? this.mode.play(step) : this.advance([step]);
  }

  /** Has the computer make one move. */
  async think() {
    const table = this.table;
    this.isPaused = false;
    const patience = pause(wantsMotion() ? SHORTEST_TURN : 0);
    try {
      const step = await this.computer.run("think", { table, seconds: this.kept.seconds });
      await patience;
      if (step !== null && this.table === table && !this.left.aborted) await this.advance([step]);
    } catch (error) {
      this.isPaused = true;
      this.say(messageOf(error));
    }
  }

  /** The computer plays the best that it has found, and then waits. */
  stop() {
    this.isPaused = true;
    this.computer.stop();
    this.adviser.stop();
    this.tell("status");
  }

  async hint() {
    const hint = await this.adviser.run("hint", { table: this.table, seconds: this.kept.seconds });
    if (!hint) return;
    this.mark({ hinted: hint.step });
    this.say(hint.words);
  }

  /** @param {string} attempt as it would be typed */
  async refuse(attempt) {
    const table = this.table;
    const reason = await ask("refusal", { table, attempt });
    if (this.table === table) this.say(reason);
  }

  /** @param {number} at */
  goTo(at) {
    return this.update({ at: Math.max(0, Math.min(at, this.view?.line.length ?? 0)) });
  }

  /** The places in the game at which a person was to move; all of them, if the computer plays everyone. */
  #decisions() {
    const isWatching = this.view?.players.every((player) => !this.isPerson(player.seat));
    return this.view?.line.flatMap((step, at) => (isWatching || this.isPerson(step.seat) ? [at] : [])) ?? [];
  }

  /** @returns {number | undefined} */
  get undoTarget() {
    return this.#decisions().findLast((at) => at < this.at);
  }

  /** @returns {number | undefined} */
  get redoTarget() {
    return [...this.#decisions(), this.view?.line.length ?? 0].find((at) => at > this.at);
  }
}
