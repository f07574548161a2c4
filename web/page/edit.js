// Inventing: the editor, what is wrong with its text, and putting that text into play.

/** @import { Stretch } from "./editor.js" */
/** @import { Game } from "./game.js" */
/** @import { Problem } from "./messages.js" */

import { addCompletion } from "./completion.js";
import { followDisk } from "./disk.js";
import { button, debounced, fill, html, prose, set } from "./dom.js";
import { Editor } from "./editor.js";
import { ask } from "./engine.js";
import { download } from "./files.js";
import { messageOf } from "./notices.js";
import { task } from "./study.js";

const MOST_PROBLEMS_LISTED = 30;
const ADVICE = "Point at an expression, or select one, to see it on the board.";

/**
 * @param {Game} game
 * @param {Editor} editor
 * @param {Problem} problem
 */
function problemRow(game, editor, { isError, message, help, place, span, fix, moves }) {
  const replay = (/** @type {string[]} */ steps) => async () => {
    await game.replace({ position: null, steps, at: steps.length }, "These are the moves that show it.");
    game.computer.drop();
    game.stop();
  };
  return html(
    "li",
    isError ? "error" : "warning",
    html(
      "p",
      {},
      html("b", {}, isError ? "Error" : "Warning"),
      " ",
      place && button(place, () => span && editor.select(span), { class: "link", disabled: !span }),
      " ",
      prose(message),
    ),
    help && html("p", "quiet", prose(help)),
    fix && button("Fix it", () => editor.replace(fix.span, fix.text), { class: "small" }),
    moves && button("Show on the board", replay(moves), { class: "small" }),
  );
}

/**
 * Lights the cells of the expression that the pointer or the caret is on.
 * @param {Game} game
 * @param {Editor} editor
 */
function pointing(game, editor) {
  const line = html("p", "pointing quiet", ADVICE);
  let wanted = "";
  /** @param {[number, number] | null} span */
  async function point(span) {
    const { table } = game;
    const asked = JSON.stringify([span, game.at]);
    if (asked === wanted) return;
    wanted = asked;
    const found = span && game.view && table.rules.text === editor.text ? await ask("point", { table, span }) : null;
    if (asked !== wanted) return;
    fill(line, prose(found?.words ?? ADVICE));
    game.mark({ lit: found?.cells ?? [] });
  }
  const atCaret = () =>
    point(document.activeElement === editor.field ? [editor.field.selectionStart, editor.field.selectionEnd] : null);
  const pointermove = (/** @type {PointerEvent} */ event) => {
    const offset = editor.offsetAt(event);
    const hasSelection =
      editor.field.selectionStart < editor.field.selectionEnd && document.activeElement === editor.field;
    return offset === undefined || hasSelection ? atCaret() : point([offset, offset]);
  };
  set(editor.field, {
    pointermove,
    pointerleave: atCaret,
    keyup: atCaret,
    pointerup: atCaret,
    select: atCaret,
    blur: () => point(null),
  });
  return line;
}

/** @param {Game} game */
export function editPanel(game) {
  const editor = new Editor(game.kept.draft);
  const typed = () => ({ ...game.table.rules, text: editor.text });
  const [problems, state] = [
    html("ul", { class: "problems", "aria-label": "Problems" }),
    html("span", { class: "state", role: "status" }),
  ];
  const disk = game.table.rules.isFile ? followDisk(game, editor, () => showState()) : null;
  const save = () => (disk ? disk.save() : download(`${game.table.rules.name}.tat`, editor.text));
  const saveButton = button(disk ? "Save" : "Download", save, { class: disk ? "primary" : null });
  const revert = button("Revert", () => editor.replace([0, editor.text.length], game.kept.original));
  const tidy = button("Tidy", async () => {
    const rules = typed();
    const text = await ask("format", { rules });
    if (editor.text === rules.text && text !== rules.text) editor.replace([0, rules.text.length], text);
  });
  const check = task(game, "Check", async (searcher, result) => {
    const found = await searcher.run("check", { table: { ...game.table, rules: typed() }, seconds: 60 });
    if (!found) return;
    showProblems(found.problems);
    fill(
      result,
      found.summary.map((line) => html("p", {}, prose(line))),
    );
  });

  function showState() {
    const isEdited = editor.text !== game.kept.original;
    fill(
      state,
      html("b", {}, `${game.table.rules.name}.tat`),
      " ",
      html("span", "quiet", isEdited ? "edited" : disk ? "saved" : ""),
    );
    revert.hidden = !isEdited;
    saveButton.disabled = disk !== null && !isEdited;
  }

  /** @param {Problem[]} found */
  function showProblems(found) {
    /** @type {Stretch[]} */
    const underlines = found.flatMap(({ span, isError }) => {
      if (!span) return [];
      // Something that is missing is marked on the character before it.
      const start = editor.text.slice(...span).trim()
        ? span[0]
        : Math.max(0, editor.text.slice(0, span[0]).trimEnd().length - 1);
      return [[start, Math.max(span[1], start + 1), isError ? "error" : "warning"]];
    });
    editor.paint({ underlines });
    const isBehind = game.view && game.table.rules.text !== editor.text && found.some(({ isError }) => isError);
    const rows = found.slice(0, MOST_PROBLEMS_LISTED).map((problem) => problemRow(game, editor, problem));
    fill(problems, rows, isBehind && html("li", "quiet", "The board keeps the last rules that worked."));
  }

  async function colour() {
    const rules = typed();
    const colours = await ask("colours", { rules });
    if (editor.text === rules.text) editor.paint({ colours });
  }

  /** @param {boolean} isEdit */
  async function compile(isEdit) {
    const rules = typed();
    const found = await ask("problems", { rules });
    if (editor.text !== rules.text || game.left.aborted) return;
    if (!found.some(({ isError }) => isError) && (isEdit || rules.text !== game.table.rules.text)) {
      if (game.mode) game.mode.standsFor.rules = rules;
      // Options that the new rules refuse go back to their defaults.
      await game
        .update({ rules })
        .catch(() => game.update({ rules, options: {}, position: null }))
        .catch((error) => game.say(messageOf(error)));
    }
    if (editor.text === rules.text) showProblems(found);
  }

  const [colourSoon, compileSoon] = [debounced(30, colour), debounced(300, () => compile(true))];
  editor.field.addEventListener("input", () => {
    game.remember({ draft: editor.text });
    check.clear();
    for (const stale of problems.querySelectorAll("button")) stale.disabled = true;
    showState();
    colourSoon();
    compileSoon();
  });
  const keydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key === "s" && (event.ctrlKey || event.metaKey)) [event.preventDefault(), save()];
  };
  addCompletion(editor, typed);
  showState();
  colour();
  compile(false);
  const heading = html("div", "heading", state, revert, tidy, check.start, saveButton);
  return html(
    "div",
    { class: "panel edit", keydown },
    heading,
    disk?.conflict,
    editor.element,
    pointing(game, editor),
    html("div", "findings", problems, check.result),
  );
}
