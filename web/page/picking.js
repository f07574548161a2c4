// Narrows the engine's offers down to one, as cells and pieces are picked.

/** @import { Offer } from "./messages.js" */

/**
 * An offer that fits the picks so far, with the cells that it still needs.
 * @typedef {{ offer: Offer, from: string[], to: string[] }} Candidate
 */

/** @type {(candidates: Candidate[], part: "from" | "to") => boolean} */
const agreeOn = (candidates, part) => new Set(candidates.map(({ offer }) => offer[part].join())).size === 1;

export class Picking {
  /**
   * @param {Offer[]} offers
   * @param {number | null} piece
   * @param {string[]} cells
   * @param {Candidate[]} [candidates]
   */
  constructor(offers, piece = null, cells = [], candidates) {
    this.offers = offers;
    this.piece = piece;
    this.cells = cells;
    this.candidates =
      candidates ??
      offers
        .filter((offer) => offer.to.length > 0 && (piece === null || offer.piece === piece))
        .map((offer) => ({ offer, from: offer.from, to: offer.to }));
  }

  /** Whether what has been picked is waiting to be sent somewhere. */
  get isCarrying() {
    return this.cells.length > 0 && this.candidates.some(({ offer }) => offer.from.length > 0);
  }

  /**
   * Where only one piece can move, it need not be picked first.
   * @returns {Picking | null}
   */
  get #withSoleMover() {
    const movers = this.candidates.filter(({ offer }) => offer.from.length > 0);
    return this.cells.length === 0 && agreeOn(movers, "from") ? this.#narrowed(movers[0].from[0]) : null;
  }

  /** The pieces that can be picked up next. */
  get origins() {
    return new Set(this.candidates.flatMap(({ from }) => from));
  }

  /** Each cell on which a move can land next, and the offers that it would leave. */
  get targets() {
    /** @type {Map<string, Offer[]>} */
    const targets = new Map();
    const candidates = [...this.candidates, ...(this.#withSoleMover?.candidates ?? [])];
    for (const { offer, to } of candidates.filter(({ from }) => from.length === 0)) {
      for (const cell of to) targets.set(cell, [...(targets.get(cell) ?? []), offer]);
    }
    return targets;
  }

  /** The offers that need no more cells: all are picked, or there is only one way to go on. */
  get ready() {
    // A second click on what was picked up never sends it anywhere.
    const isBegun = this.candidates.every(({ offer, to }) =>
      offer.to.some((cell) => !to.includes(cell) && !offer.from.includes(cell)),
    );
    const isForced = isBegun && agreeOn(this.candidates, "to");
    return this.candidates.filter(({ to }) => isForced || to.length === 0).map(({ offer }) => offer);
  }

  /** The move, once no other is left. */
  get decided() {
    return this.candidates.length === 1 ? this.ready[0] : undefined;
  }

  /**
   * `null` if no move goes on with that cell.
   * @param {string} cell
   * @returns {Picking | null}
   */
  after(cell) {
    const mover = this.#withSoleMover;
    return this.#narrowed(cell) ?? (mover ? mover.#narrowed(cell) : null);
  }

  /**
   * @param {string} clicked
   * @returns {Picking | null}
   */
  #narrowed(clicked) {
    const cell = this.candidates.find(({ offer }) => offer.also.includes(clicked))?.offer.to[0] ?? clicked;
    let candidates = this.candidates.flatMap((candidate) => {
      const part = candidate.from.length > 0 ? "from" : "to";
      const rest = candidate[part].filter((other) => other !== cell);
      return rest.length < candidate[part].length ? [{ ...candidate, [part]: rest }] : [];
    });
    if (candidates.length === 0) return null;
    const cells = [...this.cells, cell];
    // One cell of a large piece picks up all of it.
    if (agreeOn(candidates, "from")) {
      cells.push(...candidates[0].from);
      candidates = candidates.map((candidate) => ({ ...candidate, from: [] }));
    }
    return new Picking(this.offers, this.piece, cells, candidates);
  }

  /** @param {number | null} piece */
  afresh(piece = null) {
    return new Picking(this.offers, piece);
  }
}
