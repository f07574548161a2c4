// The board: shows the engine's drawing, and turns clicks, drags and keys into picks.

/** @import { Game } from "./game.js" */
/** @import { View } from "./messages.js" */

import { fill, html, set, svg, wantsMotion } from "./dom.js";
import { Drawing } from "./drawing.js";
import { animate } from "./motion.js";
import { marks, outlines } from "./overlay.js";
import { Picking } from "./picking.js";

/** A press that moves further than this, in pixels, is a drag. */
const DRAG = 6;
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Board {
  element = html("div", "board");
  picking = new Picking([]);
  /** @type {{ view: View, drawing: Drawing, at: number } | null} */
  #shown = null;
  /** The cells that would carry a move on. @type {string[]} */
  #open = [];
  /** The cell that the keyboard is on. */
  #cursor = "";
  /** @type {{ cell: string, x: number, y: number, isDrag: boolean } | null} */
  #press = null;
  #wasDragged = false;
  #marks = svg("g", { class: "overlay" });
  #pointed = svg("g", { class: "overlay" });
  #game;

  /** @param {Game} game */
  constructor(game) {
    this.#game = game;
    game.on("view", () => this.#draw());
    game.on("marks", () => this.#mark());
    set(this.element, {
      pointerdown: (event) => this.#down(event),
      pointermove: (event) => this.#move(event),
      pointerup: (event) => this.#up(event),
      pointercancel: () => this.#letGo(),
      pointerleave: () => this.#point(undefined),
      keydown: (event) => this.#key(event),
      // A screen reader clicks without a pointer.
      click: (event) => event.detail === 0 && this.#pick(event.target.dataset.cell),
      focusin: (event) => this.#focus(event.target),
      focusout: () => this.#point(undefined),
    });
    // Only a finger that has hold of a piece keeps the page from scrolling.
    const hold = (/** @type {Event} */ event) =>
      this.#press && this.#canDrag(this.#press.cell) && event.preventDefault();
    this.element.addEventListener("touchstart", hold, { passive: false });
  }

  /** @param {string} cell */
  has(cell) {
    return this.#shown?.drawing.sites.has(cell) ?? false;
  }

  /** @param {Picking} picking */
  choose(picking) {
    const decided = picking.decided;
    this.picking = decided ? new Picking([]) : picking;
    this.#mark();
    if (decided) this.#game.play(decided.step);
    else this.#game.say("");
  }

  #draw() {
    const { view, at } = this.#game;
    if (!view) return;
    const [before, hadFocus] = [this.#shown, this.element.contains(document.activeElement)];
    const drawing = new Drawing(view.svg);
    const { width, height } = drawing.root.viewBox.baseVal;
    this.element.style.setProperty("--width", String(width));
    this.element.style.setProperty("--height", String(height));
    this.element.hidden = drawing.sites.size === 0;
    set(drawing.root, { width: null, height: null, role: "group", "aria-label": "Board" });
    for (const drawn of drawing.root.querySelectorAll("text")) set(drawn, { "aria-hidden": "true" });
    drawing.root.append(this.#marks, this.#pointed);
    this.element.replaceChildren(drawing.root);
    this.#shown = { view, drawing, at };
    this.#press = null;
    this.picking = new Picking(this.#game.offers);
    if (!this.has(this.#cursor)) [this.#cursor] = drawing.sites.keys();
    fill(this.#pointed);
    this.#mark();
    if (before?.at === at - 1 && wantsMotion()) animate(before, this.#shown, !this.#wasDragged);
    this.#wasDragged = false;
    if (hadFocus) drawing.sites.get(this.#cursor)?.shape.focus({ preventScroll: true });
  }

  #mark() {
    if (!this.#shown) return;
    const { view, drawing } = this.#shown;
    const open = new Set([...this.picking.origins, ...this.picking.targets.keys()]);
    this.#open = [...open];
    this.element.classList.toggle("flipped", this.#game.kept.isFlipped);
    for (const [cell, { shape }] of drawing.sites) {
      set(shape, {
        role: "button",
        tabindex: cell === this.#cursor ? 0 : -1,
        "aria-label": `${cell}, ${view.cells[cell] || "empty"}${open.has(cell) ? ", playable" : ""}`,
        "aria-pressed": this.picking.cells.includes(cell) ? "true" : null,
        class: open.has(cell) || this.#game.mode?.pick ? "open" : null,
      });
    }
    fill(this.#marks, marks(drawing, this.#game, this.picking));
  }

  /** @param {string | undefined} cell */
  #pick(cell) {
    const [game, picking] = [this.#game, this.picking];
    if (!game.isSettled) return;
    if (cell === undefined) return this.choose(picking.afresh());
    if (game.mode?.pick) return game.mode.pick(cell);
    if (game.isComputersTurn) return game.say("It is the computer's turn.");
    const next = picking.after(cell);
    if (next) return this.choose(next);
    if (picking.cells.includes(cell)) return this.choose(picking.afresh(picking.piece));
    // Another piece can be picked up in place of this one, but no other move is made by a slip.
    const other = picking.afresh().after(cell);
    if (other && !other.decided) return this.choose(other);
    const kind = picking.piece === null ? "" : `${game.view?.pieces[picking.piece].kind}@`;
    const attempt = [picking.cells.join("+"), cell].filter(Boolean).join(picking.isCarrying ? "-" : "+");
    this.choose(picking.afresh(picking.piece));
    return game.refuse(kind + attempt);
  }

  /** @param {PointerEvent} event */
  #cellAt(event) {
    return this.#shown?.drawing.cellAt({ x: event.clientX, y: event.clientY }, this.#open);
  }

  /** @param {string} cell */
  #canDrag(cell) {
    const next = this.picking.after(cell) ?? this.picking.afresh().after(cell);
    return next !== null && next.targets.size > 0 && !next.decided;
  }

  /** @param {PointerEvent} event */
  #down(event) {
    if (event.button !== 0 || !event.isPrimary) return;
    const cell = this.#cellAt(event);
    this.#press = cell ? { cell, x: event.clientX, y: event.clientY, isDrag: false } : null;
    if (cell) this.element.setPointerCapture(event.pointerId);
    else this.#pick(undefined);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const [press, drawing] = [this.#press, this.#shown?.drawing];
    if (event.pointerType === "mouse" || press?.isDrag) this.#point(this.#cellAt(event));
    if (!press || !drawing) return;
    const [dx, dy] = [event.clientX - press.x, event.clientY - press.y];
    if (!press.isDrag && Math.hypot(dx, dy) > DRAG && this.#canDrag(press.cell)) {
      press.isDrag = true;
      if (!this.picking.cells.includes(press.cell)) this.#pick(press.cell);
      const lifted = drawing.sites.get(press.cell)?.pile;
      lifted?.parentElement?.append(lifted);
    }
    const pile = press.isDrag && this.picking.isCarrying && drawing.sites.get(press.cell)?.pile;
    const scale =
      (drawing.root.viewBox.baseVal.width / drawing.root.clientWidth) * (this.#game.kept.isFlipped ? -1 : 1);
    if (pile) pile.style.translate = `${dx * scale}px ${dy * scale}px`;
  }

  /** @param {PointerEvent} event */
  #up(event) {
    const [press, cell] = [this.#press, this.#cellAt(event)];
    if (!press) return;
    if (press.isDrag ? cell !== press.cell : cell === press.cell) this.#pick(cell);
    this.#wasDragged = press.isDrag && !this.#game.isSettled;
    // A piece that was dropped where it can go stays there until the next drawing.
    if (this.#wasDragged) this.#press = null;
    else this.#letGo();
  }

  #letGo() {
    this.#shown?.drawing.sites.get(this.#press?.cell ?? "")?.pile?.style.removeProperty("translate");
    this.#press = null;
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const [way, drawing] = [ARROWS[event.key], this.#shown?.drawing];
    const sign = this.#game.kept.isFlipped ? -1 : 1;
    if (!drawing || event.altKey || event.ctrlKey || event.metaKey) return;
    if (way) drawing.sites.get(drawing.neighbour(this.#cursor, { x: way[0] * sign, y: way[1] * sign }))?.shape.focus();
    else if (event.key === "Enter" || event.key === " ") this.#pick(this.#cursor);
    else if (event.key === "Escape") this.#pick(undefined);
    else return;
    event.preventDefault();
    if (!way && this.picking.ready.length > 1) this.element.dispatchEvent(new Event("undecided", { bubbles: true }));
  }

  /** @param {SVGElement} shape */
  #focus(shape) {
    if (!this.#shown || !shape.dataset.cell) return;
    this.#shown.drawing.sites.get(this.#cursor)?.shape.setAttribute("tabindex", "-1");
    this.#cursor = shape.dataset.cell;
    shape.setAttribute("tabindex", "0");
    if (shape.matches(":focus-visible")) fill(this.#pointed, outlines(this.#shown.drawing, [this.#cursor], "cursor"));
  }

  /**
   * Shows what a click on a cell would do.
   * @param {string | undefined} cell
   */
  #point(cell) {
    if (!this.#shown) return;
    const next = cell ? this.picking.after(cell) : null;
    const cells = next?.decided ? [...next.decided.to, ...next.decided.ends] : cell && next ? next.cells.slice(-1) : [];
    this.element.classList.toggle("can-pick", next !== null || Boolean(cell && this.#game.mode?.pick));
    fill(this.#pointed, outlines(this.#shown.drawing, cells, "pointed"));
  }
}
