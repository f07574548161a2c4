// Sets puzzles on the board, and has the engine judge each move. The game in progress waits meanwhile.

/** @import { Game } from "./game.js" */
/** @import { Puzzle } from "./messages.js" */

import { button, html, pause, prose } from "./dom.js";

/**
 * @param {Game} game
 * @param {Puzzle[]} puzzles
 */
export function setPuzzles(game, puzzles) {
  const standsFor = game.mode?.standsFor ?? game.table;

  let [index, turns] = [0, 0];

  /** @param {number} wanted */
  function set(wanted) {
    const { steps } = puzzles[wanted];
    [index, turns] = [wanted, puzzles[wanted].turns];
    return game.update({ position: null, pieRule: false, steps, at: steps.length });
  }

  /** @param {string} step */
  async function play(step) {
    const judged = await game.adviser.run("judge", { table: game.table, seconds: 10, turns, step });
    if (!judged) return game.tell("view");
    if (judged.verdict === "wrong") {
      game.tell("view");
    } else {
      turns = judged.turns;
      await game.advance([step]);
      game.isSettled = false;
      const table = game.table;
      await pause(judged.replies.length > 0 ? 400 : 0);
      if (game.table !== table) return;
      await game.advance(judged.replies);
    }
    game.say(judged.words);
  }

  async function showAnswer() {
    const { answer } = puzzles[index];
    await set(index);
    game.mark({ hinted: answer });
    game.say(`The answer is \`${answer}\`.`);
  }

  const bar = () =>
    html(
      "div",
      {},
      html("p", {}, html("b", {}, `Puzzle ${index + 1} of ${puzzles.length}. `), prose(puzzles[index].task)),
      html(
        "div",
        "row",
        button("Show the answer", showAnswer),
        index + 1 < puzzles.length && button("Next puzzle", () => set(index + 1)),
        button("Back to my game", () => game.leaveMode()),
      ),
    );

  game.mode = { bar, play, standsFor };
  document.querySelector(".stage")?.scrollIntoView({ block: "nearest" });
  return set(0);
}
