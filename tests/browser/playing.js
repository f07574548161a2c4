// Gestures, and all that goes on round a game, against the real server.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  at,
  cell,
  choose,
  click,
  folder,
  moves,
  open,
  PHONE,
  press,
  run,
  seat,
  serve,
  settled,
  shows,
  tab,
  visit,
} from "./harness.js";

async function middle(page, name) {
  const { x, y, width, height } = await cell(page, name).boundingBox();
  return [x + width / 2, y + height / 2];
}

test("the computer answers, a refusal says why, and undo and redo go by whole rounds", async (t) => {
  const page = await open(t, ["tic-tac-toe"], { reducedMotion: "no-preference" });
  await cell(page, "b2").click();
  await at(page, 2);
  assert.equal(await cell(page, "b2").getAttribute("aria-label"), "b2, X");
  await cell(page, "b2").click();
  await shows(page, ".remark", /b2.*(taken|not empty|already)/i);
  await press(page, "Undo");
  await at(page, 0);
  await press(page, "Redo");
  await at(page, 2);
  await press(page, "One move back");
  await at(page, 1);
  await press(page, "To the end");
  await at(page, 2);
  await press(page, "Hint");
  await shows(page, ".remark", "Try");
  assert.equal(await page.locator(".overlay .hinted").count(), 1);
  await press(page, "Resign");
  await shows(page, ".standing", "X resigns. O wins.");
});

test("a piece shows where it can go, and is dragged there, on a flipped board too", async (t) => {
  const page = await open(t, ["breakthrough"]);
  await seat(page);
  await settled(page);
  await click(page, "b2");
  assert.equal(await page.locator(".overlay .dot").count(), 3);
  await click(page, "b3");
  const [, before] = await middle(page, "a7");
  await press(page, "Flip");
  assert.ok((await middle(page, "a7"))[1] > before);
  await page.mouse.move(...(await middle(page, "a7")));
  await page.mouse.down();
  await page.mouse.move(...(await middle(page, "b6")), { steps: 3 });
  await page.mouse.up();
  await at(page, 2);
  assert.deepEqual(await moves(page), ["b2-b3", "a7-b6"]);
});

test("a game is played by keyboard", async (t) => {
  const page = await open(t, ["wild"]);
  await seat(page);
  await settled(page);
  await page.locator("[data-cell][tabindex='0']").focus();
  for (const key of ["ArrowRight", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await shows(page, ".choices", "Which piece?");
  await page.keyboard.press("Enter");
  await at(page, 1);
  assert.deepEqual(await moves(page), ["X@b2"]);
});

test("on a phone nothing is wider than the screen, and a tap on a column drops a piece", async (t) => {
  const page = await open(t, ["connect-four"], PHONE);
  await seat(page);
  await settled(page);
  await cell(page, "d5").tap();
  await at(page, 1);
  assert.deepEqual(await moves(page), ["d1"]);
  const width = () => page.evaluate(() => document.documentElement.scrollWidth);
  for (const name of ["Rules", "Study", "Edit"]) {
    await tab(page, name);
    assert.equal(await width(), 360, name);
  }
  await page.getByRole("link", { name: "Games" }).click();
  await shows(page, ".card", "Hex");
  assert.equal(await width(), 360);
});

test("options, names and the pie rule", async (t) => {
  const page = await open(t, ["hex"]);
  await press(page, "New game");
  await page.getByLabel("size").fill("4");
  await page.getByLabel("Pie rule").check();
  await page.getByLabel("Name of").first().fill("Ann");
  await page.getByLabel("Name of").last().fill("Bo");
  await page.getByLabel("Who plays").last().selectOption("");
  await press(page, "Start");
  await shows(page, ".standing", "Ann to move");
  assert.equal(await page.locator("[data-cell]").count(), 16);
  await click(page, "b3");
  await press(page, "Swap sides");
  await at(page, 2);
  await shows(page, ".standing", "Ann to move");
  assert.deepEqual(await page.locator(".player b").allTextContents(), ["Bo", "Ann"]);
});

test("a long search leaves the page alive, and can be stopped", async (t) => {
  const page = await open(t, ["amazons"]);
  await seat(page, ["hard", "hard"], "30");
  await shows(page, ".choices", "Thinking");
  await press(page, "Flip");
  await page.locator(".board.flipped").waitFor();
  await press(page, "Stop");
  await shows(page, ".choices", "Let the computer move");
  assert.ok((await settled(page)) >= 1);
});

test("a position is set up, saved, and opened by the command line and by the page", async (t) => {
  const page = await open(t, ["tic-tac-toe"]);
  await seat(page);
  await choose(page, "Set up a position");
  await shows(page, ".mode", "Erase");
  for (const name of ["a1", "b1"]) {
    await cell(page, name).click();
    await page.getByLabel(`${name}, X`).waitFor();
  }
  await press(page, "Play from here");
  await settled(page);
  await click(page, "c1");
  await shows(page, ".standing", "X wins: three in a row");
  const [download] = await Promise.all([page.waitForEvent("download"), choose(page, "Download the game")]);
  const saved = join(folder, "saved.txt");
  await download.saveAs(saved);
  assert.match(run("show", saved), /X wins/);

  await choose(page, "Copy or paste the moves…");
  await page.getByRole("textbox", { name: "Record" }).fill("1. b2 {the middle} a1 2. c3 *");
  await press(page, "Load these moves");
  await at(page, 3);
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    choose(page, "Open a game, record or rule file…"),
  ]);
  await chooser.setFiles(saved);
  await shows(page, ".standing", "X wins");
  assert.match(readFileSync(saved, "utf8"), /position: X: a1 b1/);
});

test("reloading and going back lose nothing, and a server that goes away is missed", async (t) => {
  const { address, server } = await serve(t);
  const page = await visit(t, `${address}#play/tic-tac-toe`);
  await settled(page);
  await cell(page, "a1").click();
  await at(page, 2);
  const played = await moves(page);
  await tab(page, "Edit");
  await page.getByLabel("Rule file").fill("game unfinished");
  await page.reload();
  await at(page, 2);
  await page.getByRole("link", { name: "Games" }).click();
  await shows(page, ".card", "Hex");
  await page.goBack();
  await at(page, 2);
  assert.deepEqual(await moves(page), played);
  assert.equal(await page.getByLabel("Rule file").inputValue(), "game unfinished");
  server.kill();
  await shows(page, ".banner", "not answering");
});

test("titles, names and sayings stay text", async (t) => {
  const markup = "</script></title><img src=x><!--scripts-->{policy}&lt;";
  const rules = `game "${markup}"\nabout "${markup}"\nplayers X "<b>", O\nboard grid(3, 3)
    place on empty then say "${markup.replace(/[{}]/g, "")}"\nchoose "<img src=y>"\ndraw when no empty called "${markup}"`;
  writeFileSync(join(folder, "markup.tat"), rules);
  const page = await open(t, ["markup.tat"]);
  await press(page, "New game");
  await page.getByLabel("Name of X").fill("<img src=z>");
  await page.getByLabel("Who plays O").selectOption("");
  await press(page, "Start");
  await shows(page, ".standing", "<img src=z> to move");
  await click(page, "a1");
  await shows(page, ".news", "</title><img src=x>");
  await press(page, "<img src=y>");
  await at(page, 2);
  assert.equal(await page.locator("h1").textContent(), markup);
  assert.equal(await page.title(), `${markup} · tittat`);
  assert.equal(await page.locator("img:not([src^='data:'])").count(), 0);
});

test("the computer learns while a person thinks, and plays at any of ten levels", async (t) => {
  const page = await open(t, ["connect-four", "--learnt"]);
  const lesson = await page.waitForResponse((response) => response.request().postData()?.includes('"ask":"learn"'));
  assert.deepEqual(await lesson.json(), { answer: true });
  await seat(page, ["", "3"]);
  await cell(page, "d1").click();
  await at(page, 2);
});
