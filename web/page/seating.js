// The dialog for who plays, and with which options.

/** @import { Game } from "./game.js" */
/** @import { Level, Option, Seat, Table, View } from "./messages.js" */

import { button, fill, html, prose, select } from "./dom.js";
import { ask } from "./engine.js";
import { dialog, messageOf } from "./notices.js";

/** @type {Level[]} */
const LEVELS = ["easy", "2", "3", "4", "medium", "6", "7", "8", "9", "hard"];
/** @type {(level: Level, index: number) => [string, string]} */
const computerAt = (level, index) => [level, `Computer ${index + 1}${Number(level) ? "" : `, ${level}`}`];
/** @type {[string, string][]} */
const SITTERS = [["", "Person"], ...LEVELS.map(computerAt)];
const TIMES = [0.2, 1, 3, 10, 30];

/** @type {(label: string, control: Node, note?: string) => HTMLElement} */
const field = (label, control, note) =>
  html("label", "field", html("span", {}, label, note && html("small", "quiet", ` ${note}`)), control);

/**
 * @param {Option} option
 * @param {(value: number | boolean) => void} change
 */
function optionField({ name, value, bounds }, change) {
  const isTruth = typeof value === "boolean";
  const input = html(
    "input",
    isTruth
      ? { type: "checkbox", checked: value }
      : { type: "number", value, required: true, min: bounds?.[0], max: bounds?.[1] },
  );
  input.addEventListener("input", () => input.validity.valid && change(isTruth ? input.checked : input.valueAsNumber));
  return field(name.replaceAll("_", " "), input, bounds ? `${bounds[0]} to ${bounds[1]}` : undefined);
}

/**
 * @param {string} side
 * @param {Seat} seat which is changed in place
 */
function seatRow(side, seat) {
  const name = html("input", { value: seat.name, placeholder: "Name", maxlength: 30, "aria-label": `Name of ${side}` });
  const sitter = select(SITTERS, seat.level ?? "", { "aria-label": `Who plays ${side}` });
  name.addEventListener("input", () => Object.assign(seat, { name: name.value.trim() }));
  sitter.addEventListener("change", () => Object.assign(seat, { level: /** @type {Level} */ (sitter.value) || null }));
  return html("div", "seat", html("b", {}, side), sitter, name);
}

/** @param {Game} game */
export function showSeating(game) {
  const { view } = game;
  if (!view) return;
  /** @type {Table} */
  let wanted = { ...game.table, position: null, steps: [], at: 0 };
  /** @type {Seat[]} */
  const seats = [];
  const [rows, fault] = [html("div", "seats"), html("p", { class: "fault", role: "alert" })];
  const time = select(
    TIMES.map((seconds) => [String(seconds), `${seconds} s`]),
    String(game.kept.seconds),
  );
  const pie = html("input", { type: "checkbox", checked: view.hasPieRule });
  pie.addEventListener("change", () => change({ pieRule: pie.checked }));
  const pieField = field("Pie rule", pie, "the second player may take the first move as their own");

  /** @param {View} shown */
  function showSeats({ players }) {
    for (let index = seats.length; index < players.length; index++) seats.push({ ...game.seat(index) });
    if (rows.childElementCount !== players.length)
      fill(
        rows,
        players.map(({ side }, index) => seatRow(side, seats[index])),
      );
    pieField.hidden = players.length !== 2;
  }

  /** @param {Partial<Table>} changes */
  async function change(changes) {
    const table = { ...wanted, ...changes };
    wanted = table;
    goOn.disabled = true;
    const shown = await ask("view", { table }).catch(messageOf);
    if (wanted !== table) return;
    fill(fault, typeof shown === "string" && prose(shown));
    if (typeof shown !== "string") showSeats(shown);
  }

  /** @param {() => Promise<void>} apply */
  function finish(apply) {
    game.remember({ seconds: Number(time.value) });
    apply().then(
      () => box.close(),
      (error) => fill(fault, prose(messageOf(error))),
    );
  }

  const goOn = button("Keep this position", () => finish(() => game.update({ seats })), {
    hidden: game.table.steps.length === 0 && !game.table.position,
  });
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    const { options, pieRule } = wanted;
    finish(() => game.replace({ options, pieRule, seats, position: null, steps: [], at: 0 }, "A new game has begun."));
  };
  const options = view.options.map((option) =>
    optionField(option, (value) => change({ options: { ...wanted.options, [option.name]: value } })),
  );
  showSeats(view);
  const form = html(
    "form",
    { submit },
    html("h3", {}, "Players"),
    rows,
    field("The computer thinks for up to", time),
    html("h3", {}, "Options"),
    options,
    pieField,
    fault,
    html("footer", {}, goOn, html("button", "primary", "Start")),
  );
  const box = dialog("New game", form);
}
