// Understanding a game: what each move is worth, how its fortunes went, puzzles, and the report.

/** @import { Game } from "./game.js" */
/** @import { Review, Worth } from "./messages.js" */

import { button, fill, html, prose, select } from "./dom.js";
import { Searcher } from "./engine.js";
import { download } from "./files.js";
import { fortunesGraph } from "./graph.js";
import { dialog } from "./notices.js";
import { setPuzzles } from "./puzzle.js";

const MOST_WORTHS_LISTED = 8;

/**
 * A part of the panel whose button starts a search, or stops it.
 * @param {Game} game
 * @param {string} label
 * @param {(searcher: Searcher, result: HTMLElement) => Promise<unknown>} run
 */
export function task(game, label, run) {
  const result = html("div", { class: "result", "aria-live": "polite" });
  const start = button(label, () => (searcher.isBusy ? searcher.stop() : run(searcher, result)));
  const searcher = new Searcher(() => fill(start, searcher.isBusy ? html("span", "thinking", "Stop") : label));
  game.left.addEventListener("abort", () => searcher.drop());
  const clear = () => [searcher.drop(), fill(result)];
  return { start, result, clear };
}

/**
 * Calls `clear` whenever what a result was about has changed.
 * @param {Game} game
 * @param {() => unknown} subject
 * @param {() => unknown} clear
 */
export function whenStale(game, subject, clear) {
  let known = JSON.stringify(subject());
  game.on("view", () => {
    const now = JSON.stringify(subject());
    if (now !== known) clear();
    known = now;
  });
}

/** @type {(heading: string, help: string, controls: Node[], result: Node) => HTMLElement} */
const part = (heading, help, controls, result) =>
  html("section", {}, html("div", "heading", html("h3", {}, heading), controls), html("p", "quiet", help), result);

/** @param {Game} game */
function values(game) {
  const result = html("div", "result");
  const toggle = html("input", {
    type: "checkbox",
    role: "switch",
    "aria-label": "Show what each move is worth",
    change: show,
  });
  const searcher = new Searcher(
    () =>
      searcher.isBusy &&
      fill(
        result,
        html("span", "thinking", "Thinking"),
        button("Stop", () => searcher.stop()),
      ),
  );

  /** @param {Worth} worth */
  function row({ step, label, words, tone, isProven }) {
    const name = game.view?.offers.find((offer) => offer.step === step)?.label ?? step;
    const value = html("span", `worth ${tone} ${isProven ? "proven" : "estimated"}`, label);
    return html(
      "li",
      {},
      value,
      html("b", {}, name),
      html("span", "quiet", `${words}, ${isProven ? "proved" : "estimated"}`),
    );
  }

  async function show() {
    searcher.drop();
    fill(result);
    game.mark({ worths: [] });
    if (!toggle.checked || game.offers.length === 0 || game.view?.isChance) return;
    const table = game.table;
    const worths = await searcher.run("values", { table, seconds: 2 * game.kept.seconds });
    if (searcher.isBusy || !toggle.checked || table !== game.table) return;
    game.mark({ worths: worths ?? [] });
    fill(result, html("ol", "worths", worths?.slice(0, MOST_WORTHS_LISTED).map(row)));
  }

  game.on("view", show);
  game.left.addEventListener("abort", () => searcher.drop());
  return part(
    "Values",
    "What each move is worth, on the board. A solid label is proved; an outlined one, with ~, is an estimate.",
    [toggle],
    result,
  );
}

/** @param {Game} game */
function fortunes(game) {
  /** @type {Review | null} */
  let review = null;
  const { start, result, clear } = task(game, "Review the game", async (searcher) => {
    review = await searcher.run("review", { table: game.table, seconds: 8 });
    show();
  });

  function show() {
    if (!review) return fill(result);
    const mistakes = review.fortunes.flatMap(({ at, mistake }) =>
      mistake
        ? [
            html(
              "li",
              {},
              button(prose(mistake), () => game.goTo(at), { class: "link" }),
            ),
          ]
        : [],
    );
    const graph = review.fortunes.length > 0 && fortunesGraph(game, review);
    return fill(result, graph, html("p", "verdict", prose(review.verdict)), html("ul", "mistakes", mistakes));
  }

  whenStale(
    game,
    () => ({ ...game.table, at: 0 }),
    () => {
      review = null;
      clear();
    },
  );
  game.on("view", show);
  return part("Fortunes", "How the game swung, and the move that threw it away.", [start], result);
}

/** @param {Game} game */
function puzzles(game) {
  const length = select(
    [1, 2, 3, 4].map((turns) => [String(turns), `Win in ${turns}`]),
    "2",
    { "aria-label": "Turns to win in" },
  );
  const { start, result, clear } = task(game, "Find", async (searcher) => {
    fill(result);
    const found = await searcher.run("puzzles", { table: game.table, seconds: 6, turns: Number(length.value) });
    if (found?.length) setPuzzles(game, found);
    else if (found) fill(result, html("p", {}, "No such puzzle turned up. Try another length."));
  });
  whenStale(game, () => [game.table.rules, game.table.options], clear);
  return part("Puzzles", "Positions with exactly one winning move.", [length, start], result);
}

/** @param {Game} game */
function report(game) {
  const { start, result, clear } = task(game, "Make the report", async (searcher) => {
    const made = await searcher.run("report", { table: game.table, seconds: 20 });
    if (!made) return;
    const open = () => dialog("Report", html("iframe", { sandbox: "", title: "Report", srcdoc: made.html }), "sheet");
    const save = () => download(`${game.table.rules.name}-report.html`, made.html);
    const findings = made.findings.map((finding) => html("li", {}, prose(finding)));
    fill(
      result,
      html("p", "verdict", made.headline),
      html("ul", "findings", findings),
      html("div", "row", button("Open with charts", open), button("Download", save)),
    );
  });
  whenStale(game, () => [game.table.rules, game.table.options], clear);
  return part(
    "Report",
    "Is it fair, and does thought pay? The computer plays itself for up to 20 seconds.",
    [start],
    result,
  );
}

/** @param {Game} game */
export function studyPanel(game) {
  return html("div", "panel study", values(game), fortunes(game), puzzles(game), report(game));
}
