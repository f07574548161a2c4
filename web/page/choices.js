// The controls under the board: every move, or part of one, that is not a cell.

/** @import { Board } from "./board.js" */
/** @import { Game } from "./game.js" */
/** @import { Offer, Piece } from "./messages.js" */

import { button, html, picture, select } from "./dom.js";
import { icon } from "./icons.js";

/** More choices than this go in a list. */
const MOST_BUTTONS = 24;

/**
 * A name as short as a symbol is already on the piece, so only a screen reader is told it.
 * @param {Piece} piece
 */
function named({ icon, kind }) {
  return [picture(icon), html("span", kind.length > 2 ? "kind" : "kind unseen", kind)];
}

/**
 * @param {Game} game
 * @param {Offer} offer
 */
function moveButton(game, offer) {
  const piece = offer.piece === null ? undefined : game.view?.pieces[offer.piece];
  const worth = game.marks.worths.find(({ step }) => step === offer.step);
  const value = worth && html("span", `worth ${worth.tone} ${worth.isProven ? "proven" : "estimated"}`, worth.label);
  const attributes = { class: `choice${game.marks.hinted === offer.step ? " hinted" : ""}`, title: offer.label };
  const content = piece ? named(piece) : [offer.label];
  return button([...content, value], () => game.play(offer.step), attributes);
}

/**
 * The kinds of piece that can be put down, to pick before a cell.
 * @param {Game} game
 * @param {Board} board
 */
function tray(game, board) {
  const onCells = game.offers.filter((offer) => offer.to.length > 0);
  const kinds = [...new Set(onCells.map((offer) => offer.piece))];
  return kinds.flatMap((index) => {
    const piece = index === null ? undefined : game.view?.pieces[index];
    if (!piece) return [];
    const isPicked = board.picking.piece === index;
    const pick = () => board.choose(board.picking.afresh(isPicked ? null : index));
    return [button(named(piece), pick, { class: "in-tray", "aria-pressed": String(isPicked), title: piece.kind })];
  });
}

/**
 * @param {Game} game
 * @param {Board} board
 * @returns {Node[]}
 */
export function choices(game, board) {
  const { view, offers } = game;
  if (!view || offers.length === 0) return [];
  if (view.isChance) {
    const luck = button([icon("die"), "Try your luck"], () => game.think(), { class: "primary choice" });
    return [luck, ...offers.slice(1).map((offer) => moveButton(game, offer))];
  }
  const ready = board.picking.cells.length > 0 ? board.picking.ready : [];
  if (ready.length > 0) {
    const question = ready.length > 1 && ready.every((offer) => offer.piece !== null) ? "Which piece?" : "Play";
    return [html("span", "quiet", question), ...ready.map((offer) => moveButton(game, offer))];
  }
  const isOnBoard = (/** @type {Offer} */ offer) =>
    offer.to.length > 0 && [...offer.from, ...offer.to].every((cell) => board.has(cell));
  const others = offers.filter((offer) => !isOnBoard(offer));
  if (others.length <= MOST_BUTTONS) return [...tray(game, board), ...others.map((offer) => moveButton(game, offer))];
  const list = select(
    others.map(({ step, label }) => [step, label]),
    game.marks.hinted ?? "",
    { "aria-label": "Move" },
  );
  return [...tray(game, board), list, button("Play", () => game.play(list.value), { class: "primary choice" })];
}
