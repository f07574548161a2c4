// Starts the real binary and a real Chromium. `TITTAT` and `CHROMIUM` say where they are, if not in the usual places.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** Nothing waits for a set time: this is only how long it takes to give up, on the busiest machine. */
const PATIENCE = Number(process.env.TITTAT_PATIENCE ?? 120_000);
const BINARY = process.env.TITTAT ?? fileURLToPath(new URL("../../target/debug/tittat", import.meta.url));
const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? onPath.find(existsSync),
  args: ["--disable-gpu", "--disable-quic"],
});
export const folder = mkdtempSync(join(tmpdir(), "tittat-page-"));
after(() => browser.close().then(() => rmSync(folder, { recursive: true })));

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

export function run(...args) {
  return execFileSync(BINARY, args, { cwd: folder, encoding: "utf8" });
}

/** Serves the page until the test ends. */
export async function serve(t, ...args) {
  const flags = ["web", "--port", "0", "--no-open", "--seed", "1", "--threads", "1"];
  // Learning would take a core from every test.
  if (!args.includes("--learnt")) flags.push("--no-learnt");
  // What the computer learns goes with the folder, and what it learnt elsewhere stays out of the tests.
  const env = { ...process.env, XDG_CACHE_HOME: join(folder, "cache") };
  const server = spawn(BINARY, [...flags, ...args], { cwd: folder, env, stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => server.kill());
  const [address] = await once(createInterface(server.stdout), "line");
  return { address, server };
}

/** Opens a page. The test fails if it throws, breaks its own policy, or asks for anything from elsewhere. */
export async function visit(t, address, options = {}) {
  const context = await browser.newContext({
    viewport: { width: 1280, height: 800 },
    reducedMotion: "reduce",
    ...options,
  });
  const page = await context.newPage();
  const faults = [];
  page.setDefaultTimeout(PATIENCE);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (line) => line.text().includes("Content Security Policy") && faults.push(line.text()));
  page.on("request", (request) => {
    const isOwn = [address.split("#")[0], "data:", "blob:"].some((start) => request.url().startsWith(start));
    if (!isOwn) faults.push(request.url());
  });
  t.after(() => context.close().then(() => assert.deepEqual(faults, [])));
  await page.goto(address);
  return page;
}

/** Opens a game on a server of its own. */
export async function open(t, args, options) {
  const page = await visit(t, (await serve(t, ...args)).address, options);
  await settled(page);
  return page;
}

/** Waits until the board shows the game and the computer is not thinking. Gives the number of steps taken. */
export async function settled(page) {
  const read = () => {
    const stage = document.querySelector(".stage[aria-busy=false]");
    return stage && [Number(stage.dataset.at)];
  };
  return (await (await page.waitForFunction(read, null, { polling: 5 })).jsonValue())[0];
}

export const at = (page, steps) => page.locator(`.stage[aria-busy=false][data-at="${steps}"]`).waitFor();
export const cell = (page, name) => page.locator(`[data-cell="${name}"]`);
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const tab = (page, name) => page.getByRole("tab", { name }).click();
export const shows = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();
export const moves = (page) => page.locator(".moves button").allTextContents();

export async function click(page, ...cells) {
  for (const name of cells) {
    await cell(page, name).click();
    await settled(page);
  }
}

/** Seats a person, or the computer at a level, for each player in turn. Those left out are people. */
export async function seat(page, levels = [], seconds = "0.2") {
  await press(page, "New game");
  for (const [index, list] of (await page.getByLabel("Who plays").all()).entries()) {
    await list.selectOption(levels[index] ?? "");
  }
  await page.getByLabel("The computer thinks").selectOption(seconds);
  await press(page, "Start");
  await page.locator("dialog").waitFor({ state: "detached" });
}

/** Chooses from the menu. */
export async function choose(page, item) {
  await press(page, "More");
  await press(page, item);
}
