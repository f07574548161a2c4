// Values, the graph, puzzles and the report.

import assert from "node:assert/strict";
import { test } from "node:test";
import { at, cell, open, press, settled, shows, tab } from "./harness.js";

test("each move's value is on the board, as proved or as estimated", async (t) => {
  const small = await open(t, ["tic-tac-toe", "--moves", "b2 b1"]);
  await tab(small, "Study");
  await small.getByRole("switch").check();
  await small.locator(".badge").first().waitFor();
  const labels = await small.locator(".badge.proven").allTextContents();
  assert.deepEqual(labels.map((label) => label[0]).toSorted(), [..."DWWWWWW"]);

  const large = await open(t, ["reversi"]);
  await tab(large, "Study");
  await large.getByRole("switch").check();
  await shows(large, ".worths", "estimated");
  assert.equal(await large.locator(".badge.estimated").count(), 4);
});

test("the graph names the move that threw the game away, and leads to it", async (t) => {
  const page = await open(t, ["tic-tac-toe", "--moves", "b2 b1 a1 c3 a3 a2 c1"]);
  await tab(page, "Study");
  await press(page, "Review the game");
  await shows(page, ".verdict", "O's b1, threw the draw away");
  assert.equal(await page.locator(".graph .thrown").count(), 1);
  await page.locator(".mistakes button").first().click();
  await at(page, 1);
});

test("a puzzle is judged, and the game comes back after it", async (t) => {
  const page = await open(t, ["tic-tac-toe", "--moves", "a1 b2"]);
  await tab(page, "Study");
  await page.getByLabel("Turns to win in").selectOption("1");
  await press(page, "Find");
  await press(page, "Show the answer");
  const answer = await page.locator(".remark code").textContent();
  await page.locator(`[data-cell].open:not([data-cell="${answer}"])`).first().click();
  await shows(page, ".remark", "does not win in time");
  await cell(page, answer).click();
  await shows(page, ".remark", "Solved");
  await press(page, "Back to my game");
  assert.equal(await settled(page), 2);
});

test("the report gives its findings, and its charts", async (t) => {
  const page = await open(t, ["three-d"]);
  await tab(page, "Study");
  await press(page, "Make the report");
  await shows(page, ".study .findings", /X.*win/);
  await press(page, "Open with charts");
  await page.frameLocator("iframe").locator("svg").first().waitFor();
});
