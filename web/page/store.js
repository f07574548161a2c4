// Keeps each game in the browser, so that neither a reload nor going back loses it.

/** @import { Rules, Table } from "./messages.js" */

import { toast } from "./notices.js";

/**
 * @typedef {object} Kept
 * @property {Table} table Its rules are the last that compiled.
 * @property {string} draft The editor's text.
 * @property {string} original The rules as they were opened, or last saved.
 * @property {boolean} isFlipped
 * @property {number} seconds The computer's time for a move.
 * @property {string} tab
 * @property {number | null} [run] Of the server that gave the game.
 */

const PREFIX = "tittat 1 ";
/** The tab's own copy comes first, so that two tabs can play the same game apart. */
const STORES = /** @type {const} */ (["sessionStorage", "localStorage"]);
/** @type {Map<string, Kept>} */
const inMemory = new Map();
let hasWarned = false;

/**
 * @param {Rules} rules
 * @returns {Table}
 */
export function freshTable(rules) {
  return { rules, options: {}, position: null, steps: [], at: 0, seats: [], pieRule: null };
}

/**
 * @param {Table} table
 * @param {string} tab
 * @returns {Kept}
 */
export function toKeep(table, tab) {
  return { table, draft: table.rules.text, original: table.rules.text, isFlipped: false, seconds: 1, tab };
}

/**
 * A browser may refuse its storage, or run out of it.
 * @template T
 * @param {(store: Storage) => T} use
 */
function inEachStore(use) {
  return STORES.map((name) => {
    try {
      return use(window[name]);
    } catch {
      return null;
    }
  });
}

/**
 * @param {string} id
 * @returns {Kept | null}
 */
export function recall(id) {
  return (
    inMemory.get(id) ?? inEachStore((store) => JSON.parse(store.getItem(PREFIX + id) ?? "null")).find(Boolean) ?? null
  );
}

/**
 * @param {string} id
 * @param {Kept} kept
 */
export function keep(id, kept) {
  inMemory.set(id, kept);
  const text = JSON.stringify(kept);
  const isKept = inEachStore((store) => store.setItem(PREFIX + id, text)).includes(undefined);
  if (!isKept && !hasWarned) toast("This browser will not store the game, so a reload would lose it.");
  hasWarned ||= !isKept;
}

/** @param {string} id */
export function forget(id) {
  inMemory.delete(id);
  inEachStore((store) => store.removeItem(PREFIX + id));
}

/** @param {string} start of the ids that are wanted */
export function keptIds(start) {
  const keys = inEachStore((store) => Object.keys(store)).flatMap((keys) => keys ?? []);
  const ids = keys.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  return [...new Set([...inMemory.keys(), ...ids])].filter((id) => id.startsWith(start)).sort();
}
