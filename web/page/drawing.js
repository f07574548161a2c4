// The engine's drawing of a position, and where its cells are.

/** @typedef {{ x: number, y: number }} Point */
/** @typedef {{ shape: SVGGraphicsElement, pile: SVGGraphicsElement | null }} Site */

/** A fingertip may miss a thin cell by this many pixels. */
const REACH = 12;

export class Drawing {
  /** @type {Map<string, Site>} */
  sites = new Map();
  /** @type {Map<string, Point>} */
  #centres = new Map();

  /** @param {string} source */
  constructor(source) {
    const parsed = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
    this.root = /** @type {SVGSVGElement} */ (/** @type {Element} */ (document.adoptNode(parsed)));
    const all = (/** @type {string} */ selector) => [
      .../** @type {NodeListOf<SVGGraphicsElement>} */ (this.root.querySelectorAll(selector)),
    ];
    const piles = new Map(all("[data-pile]").map((pile) => [pile.dataset.pile, pile]));
    for (const shape of all("[data-cell]")) {
      this.sites.set(shape.dataset.cell ?? "", { shape, pile: piles.get(shape.dataset.cell) ?? null });
    }
  }

  /**
   * In the drawing's own units.
   * @param {string} cell
   */
  centre(cell) {
    const known = this.#centres.get(cell);
    if (known) return known;
    const site = this.sites.get(cell);
    const given = site?.pile?.dataset.at?.split(" ").map(Number);
    const box = given ? new DOMRect(given[0], given[1]) : (site?.shape.getBBox() ?? new DOMRect());
    const centre = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    if (this.root.isConnected) this.#centres.set(cell, centre);
    return centre;
  }

  /**
   * The cell under a point of the window, unless one of those `wanted` was only just missed.
   * @param {Point} point
   * @param {string[]} wanted
   */
  cellAt({ x, y }, wanted) {
    /** @type {(dx: number, dy: number) => string[]} */
    const under = (dx, dy) =>
      document.elementsFromPoint(x + dx, y + dy).flatMap((hit) => hit.getAttribute("data-cell") ?? []);
    const hits = under(0, 0);
    const isThin = (/** @type {string} */ cell) => {
      const box = this.sites.get(cell)?.shape.getBoundingClientRect() ?? new DOMRect();
      return Math.min(box.width, box.height) < REACH;
    };
    const near = () =>
      [REACH / 3, REACH * 0.7]
        .flatMap((step) => [under(step, 0), under(-step, 0), under(0, step), under(0, -step)].flat())
        .find((cell) => wanted.includes(cell) && (hits.length === 0 || isThin(cell)));
    return hits.find((cell) => wanted.includes(cell)) ?? near() ?? hits.at(0);
  }

  /**
   * The nearest cell that lies that way.
   * @param {string} cell
   * @param {Point} way
   */
  neighbour(cell, way) {
    const start = this.centre(cell);
    const costs = [...this.sites.keys()].map((other) => {
      const [dx, dy] = [this.centre(other).x - start.x, this.centre(other).y - start.y];
      const [along, across] = [dx * way.x + dy * way.y, Math.abs(dx * way.y - dy * way.x)];
      return { other, cost: along > 1 ? along + 2.5 * across : Infinity };
    });
    return costs.reduce((best, next) => (next.cost < best.cost ? next : best), { other: cell, cost: Infinity }).other;
  }
}
