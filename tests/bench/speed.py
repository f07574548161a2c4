#!/usr/bin/env python3
"""Measures the engine: against the hand-tuned baselines, in searches, in other words, on larger boards, and on every game.

Run it from anywhere on an idle machine. It builds the program, unless $TITTAT names one.
"""
import json
import os
import resource
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parents[1]
SECONDS = "0.4"
BASELINES = {
    "baseline.rs": ["tic-tac-toe", "connect-four", "gomoku", "hex", "reversi", "breakthrough"],
    "baseline_moving.rs": ["draughts", "amazons", "ultimate", "kalah", "go", "chess"],
}

# Each replaces labelled rules of a shipped game with others that mean the same.
REWORDINGS = [
    ("tic-tac-toe", "mark: place on all - filled"),
    ("tic-tac-toe", "three: X wins when X has line(3)\nO wins when O has line(3)"),
    ("tic-tac-toe", "three: win when some line(3) where count(it & mine) = 3"),
    ("connect-four", "fall: place on empty where y(it) = 1 or some step(it, down) & filled"),
    ("connect-four", "fall: place on empty when not cell(x(to), y(to) - 1) in empty"),
    ("gomoku", "let fives = line(5)\nfive: win when count(fives within mine) > 0"),
    ("gomoku", "five: win when mine has line(5) through to"),
    ("gomoku", "stone: place on all where not it in filled\nfull: draw when filled = all"),
    ("hex", "upright: win when if(me = X, connects(mine, edge(up), edge(down)), connects(mine, edge(left), edge(right)))\ndrop across"),
    ("reversi", "disc: place on all - filled when count(flanked(to)) > 0 then change flanked(to) into me"),
    ("breakthrough", "straight: move mine to step(from, forward) when to in empty\narrival: win when some mine & edge(forward)"),
]


def build() -> str:
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=PROJECT, check=True)
    return str(PROJECT / os.environ.get("CARGO_TARGET_DIR", "target") / "release" / "tittat")


TITTAT = os.environ.get("TITTAT") or build()
Measure = Callable[[], float]


def timed(command: list[str], environment: dict[str, str] | None = None) -> tuple[dict, float]:
    """A program's JSON, and the processor time that it took, which other work on the machine adds little to."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    result = json.loads(subprocess.check_output(command, env={**os.environ, **(environment or {})}))
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return result, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def nanoseconds_a_move(command: list[str], environment: dict[str, str] | None = None) -> Measure:
    def measure() -> float:
        result, seconds = timed(command, environment)
        return 1e9 * min(seconds, result["seconds"]) / result["moves"]

    return measure


def bench(game: object, *options: str, environment: dict[str, str] | None = None) -> Measure:
    settings = [word for option in options for word in ("--set", option)]
    return nanoseconds_a_move([TITTAT, "bench", str(game), *settings, "--time", SECONDS, "--json"], environment)


def best(*measures: Measure) -> list[float]:
    """The least of three runs of each, taken in turns so that they share the machine's moods."""
    return [min(runs) for runs in zip(*([measure() for measure in measures] for _ in range(3)))]


def first_move(game: str) -> float:
    """Milliseconds of processor time for a whole process that lists the first moves."""
    return 1e3 * timed([TITTAT, "perft", game, "1", "--json"])[1]


def against_baseline(scratch: Path, source: str, games: list[str]) -> None:
    baseline = str(scratch / "baseline")
    subprocess.run(["rustc", "--edition=2021", "-O", "-C", "target-cpu=native", HERE / source, "-o", baseline], check=True)
    shares = []
    print("game            baseline ns     ns  share  interpreted  portable")
    for game in games:
        slower = [bench(game, environment={name: "1"}) for name in ("TITTAT_INTERPRET", "TITTAT_PORTABLE")]
        limit, *ours = best(nanoseconds_a_move([baseline, game, SECONDS]), bench(game), *slower)
        shares.append([limit / each for each in ours])
        print(f"{game:16}{limit:11.1f}{ours[0]:7.1f}" + "{:7.0%}{:13.0%}{:10.0%}".format(*shares[-1]))
    print(f"{'geometric mean':34}" + "{:7.0%}{:13.0%}{:10.0%}".format(*map(statistics.geometric_mean, zip(*shares))))


def in_searches() -> None:
    """The leaves of `perft` are counted without being made, so its moves are those one level up."""

    def perft(game: str, depth: int, environment: dict[str, str]) -> float:
        result, seconds = timed([TITTAT, "perft", game, str(depth), "--threads", "1", "--json"], environment)
        return 1e9 * seconds / sum(result["counts"][:-1])

    print("\nns a move of perft, with the legal moves after it   compiled  interpreted")
    for game, depth in [("draughts", 11), ("chess", 5)]:
        times = best(*(partial(perft, game, depth, setting) for setting in ({}, {"TITTAT_INTERPRET": "1"})))
        print(f"{f'{game} {depth}':50}{times[0]:10.0f}{times[1]:13.0f}")


def in_other_words(scratch: Path) -> None:
    print("\nspeed in other words, as a share of the shipped file's")
    for game, rules in REWORDINGS:
        (scratch / "reworded.tat").write_text(f'game "Reworded" extends "{game}"\n{rules}\n')
        usual, reworded = best(bench(game), bench(scratch / "reworded.tat"))
        print(f"{usual / reworded:5.0%}  {game}: {rules.splitlines()[-1][:80]}")


def on_larger_boards() -> None:
    print("\ncost of a move on 19 x 19 over that on 9 x 9")
    for game, options in [("mnk", "width={0} height={0} length=5"), ("hex", "size={0}")]:
        small, large = best(*(bench(game, *options.format(side).split()) for side in (9, 19)))
        print(f"{large / small:5.1f}  {game}")


def every_game() -> None:
    print("\ngame                    ns a move  ms to start")
    for game in (entry["name"] for entry in json.loads(subprocess.check_output([TITTAT, "list", "--json"]))):
        move, start = best(bench(game), lambda: first_move(game))
        print(f"{game:24}{move:9.1f}{start:13.1f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for source, games in BASELINES.items():
            against_baseline(Path(folder), source, games)
        in_searches()
        in_other_words(Path(folder))
    on_larger_boards()
    every_game()
