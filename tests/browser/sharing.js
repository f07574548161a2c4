// The files that `tittat share` writes, opened from disk with no network.

import assert from "node:assert/strict";
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { at, cell, choose, click, folder, moves, press, run, seat, settled, shows, tab, visit } from "./harness.js";

function share(...args) {
  const path = join(folder, JSON.parse(run("share", ...args, "--json")).path);
  assert.ok(statSync(path).size < 3_000_000, `${statSync(path).size} bytes`);
  return pathToFileURL(path).href;
}

test("a shared variant opens on its rules in words, and plays the computer or a friend", async (t) => {
  writeFileSync(join(folder, "own-base.tat"), 'game "Base" extends "tic-tac-toe"\nboard grid(4, 3)\n');
  writeFileSync(join(folder, "gift.tat"), 'game "Gift" extends "own-base"\nabout "For you </script>."\n');
  const page = await visit(t, share("gift.tat", "gift.html"), { offline: true });
  await shows(page, ".about", "For you </script>.");
  await shows(page, ".about", "three in a row");
  await cell(page, "d2").click();
  await at(page, 2);
  await page.reload();
  await at(page, 2);
  await seat(page);
  await at(page, 0);
  await click(page, "a1", "a2", "b1", "b2", "c1");
  await shows(page, ".standing", "X wins");
  await tab(page, "Study");
  await press(page, "Review the game");
  await shows(page, ".verdict", "threw");
  await page.getByLabel("Turns to win in").selectOption("1");
  await press(page, "Find");
  await shows(page, ".mode", "Puzzle 1");
});

test("the playground has every game, stops a search, and carries an invention in a link", async (t) => {
  const address = share("playground.html");
  const page = await visit(t, address, { offline: true });
  await page.locator(".card img").first().waitFor();
  await page.locator('.card[href="#play/amazons"]').click();
  await settled(page);
  await seat(page, ["hard"], "30");
  await shows(page, ".choices", "Thinking");
  await tab(page, "Rules");
  await shows(page, ".about", "On your turn");
  await press(page, "Stop");
  await shows(page, ".choices", "Let the computer move");

  await page.getByRole("link", { name: "Games" }).click();
  await press(page, "Invent a game");
  await settled(page);
  await page.getByLabel("Rule file").fill('game "Linked" extends "tic-tac-toe"\nboard grid(5, 5)\n');
  await shows(page, "h1", "Linked");
  await press(page, "Check");
  await shows(page, ".edit .result", "positions");
  await seat(page);
  await settled(page);
  await click(page, "e5", "a1");
  await choose(page, "Link to this game…");
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();

  const friend = await visit(t, link, { offline: true });
  await at(friend, 2);
  assert.equal(await friend.locator("h1").textContent(), "Linked");
  assert.deepEqual(await moves(friend), ["e5", "a1"]);
  await friend.goto(link.slice(0, -20));
  await shows(friend, ".toast", "cut short");
});
