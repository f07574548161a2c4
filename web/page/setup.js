// Setting up a position, a piece at a time or as text.

/** @import { Game } from "./game.js" */

import { button, html, picture, select } from "./dom.js";
import { ask } from "./engine.js";
import { messageOf } from "./notices.js";

/** @param {Game} game */
export function setUp(game) {
  const standsFor = game.mode?.standsFor ?? game.table;
  /** An index into the view's pieces, or the eraser. @type {number | null} */
  let brush = 0;

  /** @param {string | Promise<string>} position */
  async function show(position) {
    try {
      await game.update({ position: await position, steps: [], at: 0 });
    } catch (error) {
      game.say(messageOf(error));
    }
  }

  const amend = (/** @type {string} */ change) => show(ask("amend", { table: game.table, change }));

  /** @param {string} cell */
  function pick(cell) {
    const piece = brush === null ? undefined : game.view?.pieces[brush];
    return amend(piece ? `${piece.name}: ${cell}` : `clear ${cell}`);
  }

  function bar() {
    const { pieces = [], players = [], toMove = 0, position = "" } = game.view ?? {};
    /** @type {(index: number | null, content: Node | string, label: string) => HTMLElement} */
    const brushButton = (index, content, label) => {
      const take = () => {
        brush = index;
        game.tell("view");
      };
      return button(content, take, {
        class: "in-tray",
        "aria-pressed": String(brush === index),
        "aria-label": label,
        title: label,
      });
    };
    const turn = select(
      players.map(({ side }) => [side, `${side} to move`]),
      players[toMove ?? 0]?.side,
      { "aria-label": "Whose turn", change: () => amend(`turn ${turn.value}`) },
    );
    const text = html("input", { value: position, spellcheck: "false", "aria-label": "Position as text" });
    text.addEventListener("change", () => show(text.value));
    return html(
      "div",
      {},
      html(
        "div",
        "row",
        pieces.map((piece, index) => brushButton(index, picture(piece.icon), piece.name)),
        brushButton(null, "Erase", "Erase"),
      ),
      html(
        "div",
        "row",
        turn,
        button("Clear", () => amend("clear")),
        button("Cancel", () => game.leaveMode()),
        button("Play from here", () => game.replace({}, "The position is set up."), { class: "primary" }),
      ),
      text,
    );
  }

  game.mode = { bar, pick, standsFor };
  return game.update({});
}
