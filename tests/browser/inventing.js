// The editor, and the file behind it.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { at, folder, open, press, shows } from "./harness.js";

const RULES = `game "Mine 🎲"
players X, O
board grid(3, 3)
let middle = column(2)
place on empty
win when mine has line(3)
draw when no empty
`;

async function invent(t, text, ...args) {
  const path = join(folder, `${t.name.replace(/\W+/g, "-")}.tat`);
  writeFileSync(path, text);
  const page = await open(t, [path, ...args]);
  return { page, path, editor: page.getByLabel("Rule file") };
}

const holds = (page, text) => page.waitForFunction((it) => document.querySelector("textarea").value === it, text);

test("an edit replays the game as far as it is legal, and a broken one keeps the last good game", async (t) => {
  const { page, editor } = await invent(t, RULES, "--moves", "a1 a2 b2 c3");
  await editor.fill(RULES.replace("on empty", "on empty - middle"));
  await at(page, 2);
  await shows(page, ".remark", "Only 2 of the game's 4 moves");
  await editor.fill(RULES.replace("on empty", "on emty"));
  await shows(page, ".problems", "did you mean");
  assert.equal(await page.locator(".editor .error").textContent(), "emty");
  assert.equal(await page.locator("[data-cell]").count(), 9);
  await press(page, "Fix it");
  await at(page, 4);
  assert.equal(await editor.inputValue(), RULES);
});

test("words are coloured and completed, and pointing at one lights its cells", async (t) => {
  const { page, editor } = await invent(t, RULES);
  await shows(page, ".editor .keyword", "board");
  await page.locator(".editor span", { hasText: "column" }).hover({ force: true });
  await shows(page, ".pointing", "3 cells");
  assert.equal(await page.locator(".overlay .lit").count(), 3);
  await editor.press("Control+End");
  await editor.pressSequentially("lose when mine in midd");
  await shows(page, ".completions", "middle");
  await editor.press("Tab");
  assert.equal(await editor.inputValue(), `${RULES}lose when mine in middle`);
});

test("a finding of check loads its moves", async (t) => {
  const { page } = await invent(t, RULES.replace("draw when no empty\n", ""));
  await press(page, "Check");
  await press(page, "Show on the board");
  await at(page, 9);
  await shows(page, ".standing", "stuck");
});

test("the page follows its file, saves only when asked, and never over a newer version", async (t) => {
  const { page, path, editor } = await invent(t, RULES.replace("board", "bord"));
  await shows(page, ".standing", "do not make a game yet");
  writeFileSync(path, RULES);
  await shows(page, "h1", "Mine");
  await holds(page, RULES);

  const titled = (title) => RULES.replace("Mine", title);
  await editor.fill(titled("Second"));
  await shows(page, "h1", "Second");
  assert.equal(readFileSync(path, "utf8"), RULES);
  await press(page, "Save");
  await shows(page, ".state", "saved");
  assert.equal(readFileSync(path, "utf8"), titled("Second"));

  await editor.fill(titled("Unsaved"));
  writeFileSync(path, titled("Newer"));
  await shows(page, ".conflict", "changed on disk");
  await press(page, "Save");
  await shows(page, ".toast", "was not saved");
  await page.reload();
  await shows(page, ".conflict", "changed on disk");
  assert.equal(await editor.inputValue(), titled("Unsaved"));
  assert.equal(readFileSync(path, "utf8"), titled("Newer"));
  await press(page, "Take the file's text");
  await shows(page, "h1", "Newer");
});

test("a change to a base reaches the board", async (t) => {
  writeFileSync(join(folder, "base.tat"), RULES);
  const { page } = await invent(t, 'game "Variant" extends "base"\n');
  writeFileSync(join(folder, "base.tat"), RULES.replace("3, 3", "4, 4"));
  await page.locator('[data-cell="d4"]').waitFor();
});
