#!/usr/bin/env python3
"""Measures the computer against itself: what learning is worth, each level against the one below, and a second thread.

Run it from the project's root on an idle machine, after `cargo build --release` or with $TITTAT set. It learns into a
cache of its own. A draw counts half, and each side has each seat equally often.
"""
import argparse
import json
import os
import random
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from typing import NamedTuple

from rivals import TITTAT, Engine

USUAL_GAMES = {
    "learning": ["hex", "gomoku", "go", "kalah", "backgammon"],
    "levels": ["connect-four", "reversi", "breakthrough"],
    "threads": ["connect-four", "reversi", "breakthrough"],
}
LONGEST = 600


def tittat(*words: object) -> dict:
    return json.loads(subprocess.check_output([TITTAT, *map(str, words), "--json"]))


def both_seats(game: str, args: argparse.Namespace, flags: Callable[[str, str], list[object]]) -> float:
    """The score of the player who is named first to `flags`."""
    players, points = list(tittat("match", game, "--games", 1, "--random", "all", "--longest", 1)["wins"]), 0.0
    for seat, (one, other) in enumerate([players, players[::-1]]):
        common = ["--games", args.games // 2, "--seed", args.seed + seat, "--threads", 1, "--longest", LONGEST]
        match = tittat("match", game, *common, *flags(one, other))
        points += match["wins"][one] + (match["draws"] + match["unfinished"]) / 2
    return points / (args.games // 2 * 2)


def learning(game: str, args: argparse.Namespace) -> str:
    lesson = tittat("learn", game, "--time", args.learn, "--threads", 1)
    score = both_seats(game, args, lambda one, _: ["--time", args.milliseconds / 1000, f"--learnt={one}"])
    return f"{score:4.0%} after {lesson['games']:,} games" + ("" if lesson["kept"] else ", which lost their trial")


def levels(game: str, args: argparse.Namespace) -> str:
    def step(level: int) -> float:
        clock = ["--time", args.hard, "--no-learnt"] if level == 10 else []
        return both_seats(game, args, lambda one, other: ["--level", f"{one}={level}", "--level", f"{other}={level - 1}", *clock])

    return "  ".join(f"{level}: {step(level):.0%}" for level in args.levels)


def threads(game: str, args: argparse.Namespace) -> str:
    if args.learn:
        tittat("learn", game, "--time", args.learn)
    two, one, other = (Engine.start(TITTAT, "engine", game, "--threads", count, "--learnt") for count in (2, 1, 1))
    rng, points, gains = random.Random(args.seed), 0.0, []
    for _ in range(args.games // 2):
        opening: list[str] = []
        for _ in range(4):
            opening.append(rng.choice(sorted(tittat("show", game, "--moves", " ".join(opening))["legal"])))
        points += duel([two, one], opening, args.milliseconds) + 1 - duel([one, two], opening, args.milliseconds)
        alone = search([one], opening, "movetime 100")
        limits = f"depth {alone.depth} movetime 400"
        sooner = search([one], opening, limits).seconds / search([two], opening, limits).seconds
        gains.append((sooner, search([one, other], opening, "movetime 100").nodes / alone.nodes))
    for engine in (two, one, other):
        engine.process.terminate()
    sooner, ceiling = map(statistics.geometric_mean, zip(*gains))
    return (
        f"{points / (args.games // 2 * 2):4.0%} for two threads against one, and {sooner:.2f} times as soon to a depth;"
        f" two processes do {ceiling:.2f} times the work of one"
    )


class Searched(NamedTuple):
    depth: int
    nodes: int
    seconds: float


def search(engines: list[Engine], opening: list[str], limits: str) -> Searched:
    """Has the engines search side by side, and adds up their nodes."""
    for engine in engines:
        engine.ask(f"uginewgame\nposition startpos moves {' '.join(opening)}\nisready", "readyok")
    began = time.perf_counter()
    for engine in engines[1:]:
        engine.tell(f"go {limits}")
    answers = [engines[0].ask(f"go {limits}", "bestmove"), *(engine.ask("", "bestmove") for engine in engines[1:])]
    found = [re.findall(r"depth (\d+).* nodes (\d+)", "".join(lines))[-1] for lines in answers]
    return Searched(int(found[0][0]), sum(int(nodes) for _, nodes in found), time.perf_counter() - began)


def duel(engines: list[Engine], opening: list[str], milliseconds: int) -> float:
    """The first engine's points."""
    moves = list(opening)

    def ask(engine: Engine, question: str, last: str) -> str:
        return engine.ask(f"position startpos moves {' '.join(moves)}\n{question}", last)[-1].split()[1]

    for engine in engines:
        engine.ask("uginewgame\nisready", "readyok")
    while ask(engines[0], "query gameover", "response") == "false" and len(moves) < LONGEST:
        mover = engines[ask(engines[0], "query p1turn", "response") == "false"]
        moves.append(ask(mover, f"go movetime {milliseconds}", "bestmove"))
    return {"p1win": 1.0, "p2win": 0.0}.get(ask(engines[0], "query result", "response"), 0.5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=USUAL_GAMES)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--games", type=int, default=40)
    parser.add_argument("--milliseconds", type=int, default=20, help="for each move")
    parser.add_argument("--learn", type=float, default=60, help="seconds of `tittat learn` for each game")
    parser.add_argument("--levels", type=int, nargs="+", default=range(2, 11), help="each plays the one below it")
    parser.add_argument("--hard", type=float, default=1, help="level 10's seconds for a move")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    measure = {"learning": learning, "levels": levels, "threads": threads}[args.measure]
    with tempfile.TemporaryDirectory() as os.environ["XDG_CACHE_HOME"]:
        for name in args.names or USUAL_GAMES[args.measure]:
            print(f"{name:14} {measure(name, args)}", flush=True)


if __name__ == "__main__":
    main()
