// Keeps the editor in step with the file that the server was given.

/** @import { Editor } from "./editor.js" */
/** @import { Game } from "./game.js" */
/** @import { Disk } from "./messages.js" */

import { button, fill, html, pause } from "./dom.js";
import { ask } from "./engine.js";
import { download } from "./files.js";
import { toast } from "./notices.js";

const LOOK_EVERY = 600;

/**
 * A change on disk is taken at once, unless it would cost an edit that has not been saved.
 * @param {Game} game
 * @param {Editor} editor
 * @param {() => void} changed is called when what counts as saved has changed
 */
export function followDisk(game, editor, changed) {
  const conflict = html("div", { class: "conflict", role: "alert" });
  let [version, saves] = ["", 0];

  /** @param {Disk} disk */
  function adopt(disk) {
    game.remember({ original: disk.text });
    fill(conflict);
    editor.load(disk.text);
  }

  /** @param {Disk} disk */
  function meet(disk) {
    const { draft, original } = game.kept;
    if (disk.text === original) {
      // Only a base has changed, or the file has been put back.
      fill(conflict);
      if (version) editor.load(draft);
    } else if (draft === original || draft === disk.text) {
      adopt(disk);
    } else {
      const take = () => {
        const mine = editor.text;
        adopt(disk);
        toast("The editor now has the file's text.", ["Put mine back", () => editor.load(mine)]);
      };
      const keepCopy = () => download(`${game.table.rules.name}.tat`, editor.text);
      const words = html(
        "p",
        {},
        "The file has changed on disk since you began this edit, so it will not be saved over.",
      );
      fill(
        conflict,
        words,
        html("div", "row", button("Take the file's text", take), button("Download mine", keepCopy)),
      );
    }
    version = disk.version;
  }

  async function follow() {
    while (!game.left.aborted) {
      const before = saves;
      const disk = await ask("read", {});
      if (disk && disk.version !== version && saves === before && !game.left.aborted) meet(disk);
      await pause(LOOK_EVERY);
    }
  }

  async function save() {
    saves++;
    const disk = await ask("write", { text: editor.text, over: game.kept.original }).finally(() => saves++);
    version = disk.version;
    game.remember({ original: disk.text });
    fill(conflict);
    changed();
  }

  follow();
  return { conflict, save };
}
