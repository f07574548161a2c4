#!/usr/bin/env python3
"""Times random games against OpenSpiel's C++ versions of the same games, in turns and on one thread.

Needs `pip install open-spiel`. Run from the project's root after `cargo build --release`, or set $TITTAT.
The two split some turns into moves differently, and stop long games by different rules, so both the time of a whole
game and that of a move are given. Exits 0 if tittat is quicker by both.
"""
import json
import os
import random
import subprocess
import sys
import time

import pyspiel

TITTAT = os.environ.get("TITTAT", "target/release/tittat")
SECONDS = 0.25

# A game with its options here, and OpenSpiel's name for it.
GAMES = {
    "tic-tac-toe": "tic_tac_toe",
    "connect-four": "connect_four",
    "gomoku": "gomoku(size=15,connect=5)",
    "mnk width=15 height=15 length=5": "mnk(m=15,n=15,k=5)",
    "hex": "hex(board_size=11,swap=False)",
    "havannah size=8": "havannah(board_size=8)",
    "reversi": "othello",
    "breakthrough": "breakthrough(rows=8,columns=8)",
    "pentago": "pentago",
    "ultimate": "ultimate_tic_tac_toe",
    "nine-mens-morris": "nine_mens_morris",
    "draughts": "checkers",
    "amazons": "amazons(board_size=10)",
    "kalah": "mancala",
    "oware": "oware",
    "go": "go(board_size=9)",
    "go size=19": "go(board_size=19)",
    "chess": "chess",
    "backgammon": "backgammon",
    "quoridor": "quoridor",
    "examples/lines-of-action.tat": "lines_of_action",
}


def mean_length(game: pyspiel.Game) -> float:
    """From games played in Python, as those in C++ do not say how long they were."""
    rng, lengths, start = random.Random(1), [], time.perf_counter()
    while len(lengths) < 20 or time.perf_counter() - start < SECONDS:
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(rng.choice(state.legal_actions()))
        lengths.append(len(state.history()))
    return sum(lengths) / len(lengths)


def theirs(game: pyspiel.Game) -> float:
    """Seconds a game. A tree search of one node plays a whole batch in C++."""
    games, seconds, state = 1, 0.0, game.new_initial_state()
    while state.is_chance_node():
        state.apply_action(state.legal_actions()[0])
    while seconds < SECONDS / 4:
        games *= 2
        search = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(games, 1), 1.4, 1, 100, False, 1, False)
        start = time.perf_counter()
        search.mcts_search(state)
        seconds = time.perf_counter() - start
    return seconds / games


def ours(name: str) -> tuple[float, float]:
    """Seconds a game, and moves a game."""
    game, *options = name.split()
    settings = [word for option in options for word in ("--set", option)]
    result = json.loads(subprocess.check_output([TITTAT, "bench", game, *settings, "--time", str(SECONDS), "--json"]))
    return 1 / result["playouts_per_second"], result["mean_length"]


def main() -> bool:
    print(f"{'times as fast as OpenSpiel':32}  a game  a move   moves a game, here and there")
    slowest = float("inf")
    for name in sys.argv[1:] or GAMES:
        peer = pyspiel.load_game(GAMES[name])
        their_times, our_runs = zip(*((theirs(peer), ours(name)) for _ in range(2)))
        (seconds, length), their_length = min(our_runs), mean_length(peer)
        a_game = min(their_times) / seconds
        a_move = a_game * length / their_length
        slowest = min(slowest, a_game, a_move)
        print(f"{name:32}{a_game:8.1f}{a_move:8.1f}{length:8.0f}{their_length:8.0f}", flush=True)
    return slowest >= 1


if __name__ == "__main__":
    sys.exit(not main())
