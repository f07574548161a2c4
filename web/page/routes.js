// What each address leads to: `#games`, `#play/NAME`, `#own/ID`, `#link/PACKED`, or the game that the page was given.

/** @import { Rules, Table } from "./messages.js" */
/** @import { Kept } from "./store.js" */

import { ask, boot, hasServer } from "./engine.js";
import { pack, unpack } from "./packing.js";
import { freshTable, keep, recall, toKeep } from "./store.js";

const LARGEST_LINK = 2 << 20;

/**
 * `null` is the gallery.
 * @param {string} route
 * @returns {Promise<{ id: string, kept: Kept } | null>}
 */
export async function resolve(route) {
  if (route === "" && boot.game) return { id: boot.game.id, kept: given(boot.game.table, recall(boot.game.id)) };
  const [sort, name] = route.split("/");
  if (!name) return null;
  const kept = recall(route);
  if (sort === "play") return { id: route, kept: shipped(await ask("shipped", { name }), kept) };
  if (kept) return { id: route, kept };
  if (sort === "link") return { id: route, kept: toKeep(await linked(name), "Rules") };
  throw new Error("That game is not kept in this browser.");
}

/**
 * Each run of the server starts its game afresh, but an edit that was never saved is still there.
 * @param {Table} table
 * @param {Kept | null} kept
 * @returns {Kept}
 */
function given(table, kept) {
  if (kept && kept.run === boot.run) return kept;
  const edit = kept && kept.draft !== kept.original ? { draft: kept.draft, original: kept.original } : {};
  return { ...toKeep(table, hasServer ? (table.rules.isFile ? "Edit" : "Game") : "Rules"), ...edit, run: boot.run };
}

/**
 * A game that was kept from another release takes today's rules, unless they were edited.
 * @param {Rules} rules
 * @param {Kept | null} kept
 * @returns {Kept}
 */
function shipped(rules, kept) {
  if (!kept) return toKeep(freshTable(rules), "Game");
  const today = kept.draft === kept.original ? { draft: rules.text, table: { ...kept.table, rules } } : {};
  return { ...kept, ...today, original: rules.text };
}

/**
 * @param {string} packed
 * @returns {Promise<Table>}
 */
async function linked(packed) {
  try {
    const carried = JSON.parse(new TextDecoder().decode(await unpack(packed, LARGEST_LINK)));
    const rules = { name: String(carried.rules.name), text: String(carried.rules.text), isFile: false };
    const table = { ...freshTable(rules), ...carried, rules };
    // The engine refuses a table of the wrong shape.
    await ask("view", { table });
    return table;
  } catch {
    throw new Error("This link does not hold a game. It may have been cut short on its way.");
  }
}

/**
 * An address of this page that carries a game's rules and moves.
 * @param {Table} table
 */
export async function linkTo(table) {
  return `${location.href.split("#")[0]}#link/${await pack(JSON.stringify(table))}`;
}

/**
 * Keeps a game under a new address, and goes there.
 * @param {Table} table
 * @param {string} tab
 */
export function openOwn(table, tab) {
  const id = `own/${Date.now().toString(36)}`;
  keep(id, toKeep(table, tab));
  location.hash = id;
}

/** @param {Rules} [rules] */
export async function invent(rules) {
  openOwn(freshTable(rules ?? (await ask("starter", {}))), "Edit");
}
