// Asks the engine, wherever it runs.

/** @import { Answer, Boot, Carrier, Messages, Question, Reply } from "./messages.js" */

import { serverCarrier } from "./server.js";
import { workerCarrier } from "./workers.js";

/** @type {Boot} */
export const boot = JSON.parse(document.getElementById("boot")?.textContent ?? "");
export const hasServer = boot.module === null;

/** @type {Carrier} */
const carrier = boot.module === null ? serverCarrier() : workerCarrier(boot.module);
let searches = 0;

/**
 * @param {Reply} reply
 * @returns {any}
 */
function opened(reply) {
  if ("error" in reply) throw new Error(reply.error);
  return "answer" in reply ? reply.answer : reply.soFar;
}

/**
 * @template {keyof Messages} Name
 * @param {Name} name
 * @param {Question<Name>} question
 * @returns {Promise<Answer<Name>>}
 */
export async function ask(name, question) {
  return opened(await carrier.send({ ask: name, ...question }));
}

/** Runs one search at a time, and says when it starts and ends. */
export class Searcher {
  /** @type {ReturnType<Carrier["start"]> | null} */
  #running = null;
  #changed;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
  }

  get isBusy() {
    return this.#running !== null;
  }

  /**
   * The answer, or `null` if the search was dropped, or stopped before it had one.
   * @template {keyof Messages} Name
   * @param {Name} name
   * @param {Question<Name>} question
   * @returns {Promise<Answer<Name> | null>}
   */
  async run(name, question) {
    this.#running?.stop();
    const seed = boot.seed === null ? Math.floor(Math.random() * 2 ** 48) : boot.seed + searches++;
    const search = carrier.start({ ask: name, seed, ...question });
    this.#running = search;
    this.#changed();
    const reply = await search.reply;
    if (this.#running !== search) return null;
    this.#running = null;
    this.#changed();
    return reply && opened(reply);
  }

  /** Ends the search with what it has. */
  stop() {
    this.#running?.stop();
  }

  /** Ends the search, whose answer is no longer wanted. */
  drop() {
    if (!this.#running) return;
    this.#running.stop();
    this.#running = null;
    this.#changed();
  }
}
