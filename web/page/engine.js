// Asks the engine, wherever it runs.

/** @import { Answer, Boot, Carrier, Messages, Question, Reply, Table } from "./messages.js" */

import { pause } from "./dom.js";
import { serverCarrier } from "./server.js";
import { workerCarrier } from "./workers.js";

/** @type {Boot} */
export const boot = JSON.parse(document.getElementById("boot")?.textContent ?? "");
export const hasServer = boot.module === null;

/** @type {Carrier} */
const carrier = boot.module === null ? serverCarrier() : workerCarrier(boot.module);
let searches = 0;
/** The computer learns for this many seconds at a time. Such a lesson is never stopped, since that would end its worker. */
const LESSON = 0.25;
/** Milliseconds in which a person who is about to do something more is not kept waiting by a lesson. */
const BEFORE_LEARNING = 400;
/** @type {Promise<unknown> | null} */
let lesson = null;
/** How many searches are running, or waiting for a lesson to end. */
let busy = 0;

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

/**
 * Lets the computer learn a game, whenever it has nothing else to do, for as long as that is wanted and of use.
 * @param {Table} table
 * @param {() => boolean} isWanted
 */
export async function learn(table, isWanted) {
  await pause(BEFORE_LEARNING);
  while (isWanted()) {
    if (busy > 0 || lesson || document.hidden) {
      await pause(BEFORE_LEARNING);
      continue;
    }
    const { reply } = carrier.start({ ask: "learn", table, seconds: LESSON, seed: 0 });
    lesson = reply;
    const answer = await reply;
    lesson = null;
    if (!answer || !("answer" in answer) || !answer.answer) return;
  }
}

/**
 * Starts a search once no lesson is running, so that it goes to the engine that has been learning.
 * @param {object} message
 * @returns {ReturnType<Carrier["start"]>}
 */
function start(message) {
  /** @type {ReturnType<Carrier["start"]> | null} */
  let search = null;
  let isStopped = false;
  const begin = async () => {
    if (lesson) await lesson;
    search = carrier.start(message);
    if (isStopped) search.stop();
    return search.reply;
  };
  busy++;
  const stop = () => {
    isStopped = true;
    search?.stop();
  };
  return { reply: begin().finally(() => busy--), stop };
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
    const search = start({ ask: name, seed, ...question });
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
