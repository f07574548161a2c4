// The list of moves, to step through.

/** @import { Game } from "./game.js" */

import { button, fill, html, picture } from "./dom.js";
import { tool } from "./icons.js";
import { emblem } from "./stage.js";

/** @param {Game} game */
function rounds(game) {
  const { line = [], players = [] } = game.view ?? {};
  /** @type {HTMLElement[]} */
  const rows = [];
  for (const [index, { label, player, round }] of line.entries()) {
    const before = line[index - 1];
    if (before?.round !== round) rows.push(html("li", {}, html("span", "number", `${round}.`)));
    const row = rows[rows.length - 1];
    if (before?.round !== round || before.player !== player) row.append(html("span", "turn", emblem(players[player])));
    const attributes = {
      class: index >= game.at ? "ahead" : null,
      "aria-current": index === game.at - 1 ? "step" : null,
      "aria-label": `${players[player].name}, ${label}`,
      disabled: game.mode !== null,
    };
    row.lastElementChild?.append(button(label, () => game.goTo(index + 1), attributes));
  }
  return rows;
}

/** @param {Game} game */
export function movesPanel(game) {
  const [list, facts] = [html("ol", { class: "moves", "aria-label": "Moves" }), html("div", "legend")];
  const backwards = [
    tool("first", "To the start", () => game.goTo(0)),
    tool("back", "One move back", () => game.goTo(game.at - 1)),
  ];
  const forwards = [
    tool("forward", "One move on", () => game.goTo(game.at + 1)),
    tool("last", "To the end", () => game.goTo(Infinity)),
  ];
  const keydown = (/** @type {KeyboardEvent} */ event) =>
    ({ ArrowLeft: backwards[1], ArrowRight: forwards[0] })[event.key]?.click();

  game.on("view", () => {
    const { line = [], pieces = [] } = game.view ?? {};
    fill(
      list,
      line.length > 0
        ? rounds(game)
        : html(
            "li",
            "empty",
            html("p", "lead", game.view?.about),
            html("p", "quiet", "The moves will be listed here."),
          ),
    );
    const keys = pieces
      .filter((piece) => piece.needsKey)
      .map((piece) => html("span", {}, picture(piece.icon), piece.kind));
    fill(
      facts,
      keys,
      game.view?.facts.map((fact) => html("span", {}, fact)),
    );
    for (const control of backwards) control.disabled = game.mode !== null || game.at === 0;
    for (const control of forwards) control.disabled = game.mode !== null || game.at === line.length;
    const current = list.querySelector("[aria-current]");
    if (current instanceof HTMLElement) list.scrollTop = current.offsetTop - list.clientHeight / 2;
  });
  return html("div", { class: "panel game", keydown }, list, facts, html("div", "stepper", backwards, forwards));
}
