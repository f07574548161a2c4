// Games, records and rule files, to and from the visitor's own disk.

/** @import { Game } from "./game.js" */

import { html } from "./dom.js";
import { ask } from "./engine.js";
import { dialog, messageOf, toast } from "./notices.js";
import { invent, linkTo, openOwn } from "./routes.js";
import { freshTable } from "./store.js";

const LARGEST_FILE = 1 << 20;

/**
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {File} file */
async function textOf(file) {
  if (file.size > LARGEST_FILE) throw new Error(`\`${file.name}\` is too large: the limit is 1 MB a file.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/**
 * Takes up a saved game or a record: at this table if the rules are the same, and otherwise at a new one.
 * @param {Game | null} game
 * @param {string} text
 */
async function load(game, text) {
  const table = await ask("load", { table: game?.table ?? freshTable({ name: "", text: "", isFile: false }), text });
  if (game?.table.rules.text === table.rules.text) await game.replace(table, "Loaded.");
  else openOwn(table, "Game");
}

/** @param {Game | null} game to which a record would belong */
export function openFile(game) {
  const input = html("input", { type: "file" });
  input.addEventListener("change", async () => {
    const [file] = input.files ?? [];
    if (!file) return;
    const text = (await textOf(file)).replace(/\r\n?/g, "\n");
    const name = file.name.match(/^(.*)\.tat$/i)?.[1];
    await (name ? invent({ name, text, isFile: false }) : load(game, text));
  });
  input.click();
}

/** @param {Game} game */
export async function saveGame(game) {
  download(`${game.table.rules.name}-game.txt`, (await ask("save", { table: game.table })).saved);
}

/**
 * Shows the moves as text, to be copied or pasted over.
 * @param {Game} game
 */
export async function showRecord(game) {
  const { record } = await ask("save", { table: game.table });
  const text = html("textarea", { rows: 10, spellcheck: "false", "aria-label": "Record" }, record);
  const fault = html("p", { class: "fault", role: "alert" });
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    load(game, text.value).then(
      () => box.close(),
      (error) => fault.replaceChildren(messageOf(error)),
    );
  };
  const help = html("p", "quiet", "Copy these moves, or paste a game over them: a list of moves, PGN, PDN or SGF.");
  const save = html(
    "button",
    { type: "button", click: () => download(`${game.table.rules.name}-record.txt`, text.value) },
    "Download",
  );
  const footer = html("footer", {}, save, html("button", "primary", "Load these moves"));
  const box = dialog("Record", html("form", { submit }, help, text, fault, footer));
}

/** @param {Game} game */
export async function showLink(game) {
  const link = await linkTo(game.table);
  const field = html("input", { readonly: true, value: link, "aria-label": "Link" });
  const reach = location.protocol === "file:" ? " This page is a file, so the link works only on this computer." : "";
  const submit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    await navigator.clipboard.writeText(link);
    box.close();
    toast("The link is copied.");
  };
  const help = html("p", "quiet", `The link carries the rules and the moves so far.${reach}`);
  const box = dialog(
    "Link to this game",
    html("form", { submit }, help, field, html("footer", {}, html("button", "primary", "Copy"))),
  );
  field.select();
}
