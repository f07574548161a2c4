// Plays every shipped game by clicks alone, on whatever the page shows to be playable.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { seat, serve, visit } from "./harness.js";

const MOST_MOVES = 60;
const MOST_CLICKS_A_MOVE = 12;
const games = readdirSync(new URL("../../rules", import.meta.url)).map((file) => file.replace(/\.tat$/, ""));

/** Runs in the page. Once it has settled, finds a point at which a mouse would hit one of the things on offer. */
async function nextClick(luck) {
  const find = () => document.querySelector(".stage[aria-busy=false]");
  while (!find()) await new Promise((resolve) => setTimeout(resolve));
  const stage = find();
  const state = { at: Number(stage.dataset.at), isOver: stage.matches(".over") };
  const offered = [...stage.querySelectorAll("[data-cell].open, .choices .choice, .in-tray[aria-pressed=false]")];
  const target = offered[luck % offered.length];
  if (!target) return state;
  const box = target.getBoundingClientRect();
  const shares = [0.5, 0.3, 0.7, 0.1, 0.9, 0.2, 0.4, 0.6, 0.8];
  const points = shares.flatMap((a) => shares.map((b) => [box.x + a * box.width, box.y + b * box.height]));
  const isHit = ([x, y]) => target.contains(document.elementFromPoint(Math.round(x), Math.round(y)));
  return { ...state, point: points.find(isHit)?.map(Math.round), name: target.ariaLabel ?? target.textContent };
}

test("every shipped game is played by clicks, to its end or for 60 moves", async (t) => {
  const { address } = await serve(t);
  const page = await visit(t, address, { viewport: { width: 900, height: 700 } });
  await page.locator(".card").first().waitFor();
  const listed = await page.locator(".card").evaluateAll((cards) => cards.map((card) => card.hash.split("/")[1]));
  assert.deepEqual(listed.toSorted(), games.toSorted());

  // Playwright's own click first moves the mouse, and waits for a frame to be drawn after that.
  const input = await page.context().newCDPSession(page);
  const mouse = (type, [x, y]) => input.send("Input.dispatchMouseEvent", { type, x, y, button: "left", clickCount: 1 });
  const clickAt = (point) => Promise.all([mouse("mousePressed", point), mouse("mouseReleased", point)]);

  for (const game of games) {
    await t.test(game, async () => {
      await page.goto(`${address}#play/${game}`);
      await page.locator(".stage[data-at='0']").waitFor();
      await seat(page);
      let [luck, made, clicks] = [1, 0, 0];
      for (;;) {
        luck = (luck * 48271) % 2147483647;
        const { at, isOver, point, name } = await page.evaluate(nextClick, luck);
        [made, clicks] = [at, at > made ? 0 : clicks + 1];
        if (isOver || at >= MOST_MOVES) break;
        assert.ok(point, `after ${at} moves, ${name ?? "nothing on offer"} cannot be clicked`);
        assert.ok(clicks < MOST_CLICKS_A_MOVE, `after ${at} moves, clicks lead to no move`);
        await clickAt(point);
      }
      assert.ok(made > 0);
      assert.equal(await page.locator(".moves button").count(), made);
      assert.match(await page.locator(".standing").textContent(), made < MOST_MOVES ? /wins|Draw/ : /\w/);
    });
  }
});
