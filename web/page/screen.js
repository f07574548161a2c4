// The screen of one game: its heading, the stage, and the tabs beside it.

/** @import { Game } from "./game.js" */

import { aboutPanel } from "./about.js";
import { button, html, set } from "./dom.js";
import { editPanel } from "./edit.js";
import { hasServer } from "./engine.js";
import { download, openFile, saveGame, showLink, showRecord } from "./files.js";
import { icon, tool } from "./icons.js";
import { movesPanel } from "./moves.js";
import { showSeating } from "./seating.js";
import { setUp } from "./setup.js";
import { stage } from "./stage.js";
import { studyPanel } from "./study.js";

/** @param {Game} game */
function menu(game) {
  const list = html("div", { class: "menu", id: "menu", popover: "auto" });
  /** @type {(label: string, action: () => unknown) => HTMLElement} */
  const item = (label, action) => button(label, () => [list.hidePopover(), action()]);
  list.append(
    item("Set up a position", () => setUp(game)),
    item("Copy or paste the moves…", () => showRecord(game)),
    hasServer ? "" : item("Link to this game…", () => showLink(game)),
    html("hr"),
    item("Open a game, record or rule file…", () => openFile(game)),
    item("Download the game", () => saveGame(game)),
    item("Download the rules", () => download(`${game.table.rules.name}.tat`, game.kept.draft)),
  );
  return [
    set(
      tool("more", "More", () => {}),
      { popovertarget: "menu" },
    ),
    list,
  ];
}

/**
 * @param {Game} game
 * @param {Record<string, HTMLElement>} panels
 * @param {HTMLElement} screen
 */
function tabs(game, panels, screen) {
  const names = Object.keys(panels);
  const buttons = names.map((name) =>
    button(name, () => open(name), { role: "tab", "aria-controls": `panel-${name}` }),
  );

  /** @param {string} wanted */
  function open(wanted) {
    for (const [index, name] of names.entries()) {
      set(buttons[index], { "aria-selected": String(name === wanted), tabindex: name === wanted ? 0 : -1 });
      set(panels[name], { id: `panel-${name}`, role: "tabpanel", "aria-label": name, hidden: name !== wanted });
    }
    screen.dataset.tab = wanted;
    game.remember({ tab: wanted });
    panels[wanted].dispatchEvent(new Event("opened"));
  }

  const keydown = (/** @type {KeyboardEvent} */ event) => {
    const step = { ArrowLeft: names.length - 1, ArrowRight: 1 }[event.key];
    if (!step) return;
    const next = buttons[(names.indexOf(game.kept.tab) + step) % names.length];
    next.focus();
    next.click();
  };
  open(game.kept.tab);
  return html(
    "aside",
    "side",
    html("div", { class: "tabs", role: "tablist", keydown }, buttons),
    Object.values(panels),
  );
}

/** @param {Game} game */
export function gameScreen(game) {
  const title = html("h1", {}, game.table.rules.name);
  game.on("view", () => {
    title.textContent = game.view?.title ?? game.table.rules.name;
    document.title = `${title.textContent} · tittat`;
  });
  const games = html(
    "a",
    { class: "tool", href: "#games", "aria-label": "Games" },
    icon("back"),
    html("span", "label", "Games"),
  );
  const header = html(
    "header",
    "bar",
    games,
    title,
    button("New game", () => showSeating(game)),
    menu(game),
  );
  const screen = html("div", "screen", header);
  const panels = { Game: movesPanel(game), Rules: aboutPanel(game), Study: studyPanel(game), Edit: editPanel(game) };
  screen.append(html("main", {}, stage(game), tabs(game, panels, screen)));
  return screen;
}
