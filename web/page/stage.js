// The half of the screen that is the game itself: the players, the board, how things stand, and what can be done.

/** @import { Game } from "./game.js" */
/** @import { Player } from "./messages.js" */

import { Board } from "./board.js";
import { choices } from "./choices.js";
import { button, fill, html, picture, prose, set } from "./dom.js";
import { tool } from "./icons.js";
import { showSeating } from "./seating.js";

const MOST_DICE = 6;

/** @param {Player} player */
export function emblem(player) {
  if (player.icon) return picture(player.icon);
  const initial = html("span", { class: "piece initial", "aria-hidden": "true" }, [...player.side][0]);
  initial.style.borderColor = player.colour;
  return initial;
}

/**
 * @param {Game} game
 * @param {Player} player
 * @param {number} index
 */
function playerCard(game, player, index) {
  const { level } = game.seat(player.seat);
  const people = game.view?.players.filter(({ seat }) => game.isPerson(seat)).length;
  const who = game.mode ? "" : level ? `computer, ${level}` : people === 1 ? "you" : "";
  const role = [player.name !== player.side && player.side, who].filter(Boolean).join(" · ");
  return html(
    "li",
    { class: "player", "aria-current": game.view?.toMove === index ? "true" : null },
    emblem(player),
    html(
      "div",
      {},
      html("div", "who", html("b", {}, player.name), " ", html("span", "quiet", role)),
      player.facts.length > 0 &&
        html(
          "div",
          { class: "facts", title: player.facts.join(", ") },
          player.facts.map((fact) => html("span", {}, fact)),
        ),
    ),
  );
}

/**
 * @param {Game} game
 * @param {Board} board
 */
function controls(game, board) {
  const { view } = game;
  const isWaiting = game.isPaused || game.at < game.table.steps.length;
  if (game.adviser.isBusy || (game.isComputersTurn && !isWaiting)) {
    return [html("span", "thinking", "Thinking"), button("Stop", () => game.stop())];
  }
  if (game.isComputersTurn) return [button("Let the computer move", () => game.think(), { class: "primary" })];
  if (view?.toMove === null && !game.mode) {
    const again = () => game.replace({ steps: [], at: 0 }, "A new game has begun.");
    return [button("Play again", again, { class: "primary" }), button("Change players", () => showSeating(game))];
  }
  return [...dice(game), ...choices(game, board)];
}

/**
 * What chance has given the player to move in this turn.
 * @param {Game} game
 */
function dice({ view, at }) {
  const steps = view?.line.slice(0, at) ?? [];
  const turn = steps.slice(steps.findLastIndex(({ player }) => player !== view?.toMove) + 1);
  // A roll that comes after moves begins a new throw.
  const last = turn.findLastIndex(({ isChance }) => isChance);
  const first = turn.findLastIndex(({ isChance }, index) => index < last && !isChance) + 1;
  const isSpent = view?.isChance && last < turn.length - 1;
  return isSpent
    ? []
    : turn
        .slice(first, last + 1)
        .slice(-MOST_DICE)
        .map(({ label }) => html("span", { class: "rolled", title: "Given by chance" }, label));
}

/** @param {Game} game */
function toolbar(game) {
  const undo = tool("undo", "Undo", () => game.goTo(game.undoTarget ?? 0));
  const redo = tool("redo", "Redo", () => game.goTo(game.redoTarget ?? 0));
  const hint = tool("hint", "Hint", () => game.hint());
  const flip = tool("flip", "Flip", () => {
    game.remember({ isFlipped: !game.kept.isFlipped });
    game.tell("marks");
  });
  const resign = tool("flag", "Resign", () => game.isSettled && game.advance(["(resign)"]));
  game.on("status", () => {
    if (!game.isSettled) return;
    undo.disabled = game.mode !== null || game.undoTarget === undefined;
    redo.disabled = game.mode !== null || game.redoTarget === undefined;
    hint.disabled = game.offers.length === 0 || Boolean(game.view?.isChance);
    resign.disabled = game.offers.length === 0 || game.mode !== null;
  });
  return html("div", "toolbar", undo, redo, hint, flip, resign);
}

/** @param {Game} game */
export function stage(game) {
  const board = new Board(game);
  const players = html("ul", { class: "players", "aria-label": "Players" });
  const [standing, news] = [html("p", "standing"), html("p", "news")];
  const [actions, modeBar] = [html("div", "choices"), html("div", "mode")];
  const words = html("div", { class: "words", role: "status" }, standing, news);
  const element = html(
    "section",
    { class: "stage", "aria-label": "Game" },
    players,
    html("div", "mat", board.element),
    words,
    actions,
    modeBar,
    toolbar(game),
  );
  element.addEventListener("undecided", () => actions.querySelector("button")?.focus());

  function showStatus() {
    const { view } = game;
    set(element, { "aria-busy": String(!game.isSettled || game.computer.isBusy), "data-at": game.at });
    if (!game.isSettled) return;
    const [heading, detail] = view
      ? [view.standing, game.remark || view.misfit || view.news.join(" ")]
      : ["These rules do not make a game yet.", game.failure];
    // A screen reader says it again whenever it is written.
    if (standing.title !== heading) set(fill(standing, prose(heading)), { title: heading });
    if (news.title !== detail) set(fill(news, prose(detail)), { title: detail });
    news.classList.toggle("remark", Boolean(game.remark || view?.misfit));
    element.classList.toggle("over", view?.toMove === null);
    fill(actions, controls(game, board));
  }

  game.on("view", () => {
    fill(
      players,
      game.view?.players.map((player, index) => playerCard(game, player, index)),
    );
    fill(modeBar, game.mode?.bar());
  });
  game.on("status", showStatus);
  game.on("marks", showStatus);
  return set(element, { "aria-busy": "true" });
}
