"""All equilibria of two-player games, beside lrsnash and Gambit."""

import json
import shutil
import statistics
import sys
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path

import games
import measure
from games import Game

Equilibria = set[tuple[tuple[Fraction, ...], ...]]

GAMBIT = """
import sys, time, pygambit
game = pygambit.read_nfg(sys.argv[1])
start = time.process_time()
found = pygambit.nash.enummixed_solve(game, rational=True).equilibria
print(time.process_time() - start, len(found))
"""
GAMBIT_SIDE = 10


def save(a: Game, b: Game, path: Path) -> Path:
    tables = {"payoffs": a, "column_payoffs": b}
    path.write_text(json.dumps({"game": "matrix", **tables}, default=str))
    return path


def random_pair(size: int, top: int = 100) -> tuple[Game, Game]:
    return games.uniform(size, size, top, seed=1), games.uniform(size, size, top, seed=2)


def ours(output: str) -> Equilibria:
    answer = json.loads(output)
    if not answer["complete"]:
        raise RuntimeError("saddlepoint's list is incomplete")
    return {tuple(tuple(map(Fraction, mix)) for mix in each["strategies"]) for each in answer["equilibria"]}


def lrs(output: str) -> Equilibria:
    """lrsnash prints groups of lines: a player, the mix and a payoff. Every pair within a group is an equilibrium."""
    found: Equilibria = set()
    for group in output.split("\n\n"):
        lines = [line.split() for line in group.splitlines()]
        xs, ys = ([tuple(map(Fraction, line[1:-1])) for line in lines if line[:1] == [player]] for player in "12")
        found |= {(x, y) for x in xs for y in ys}
    return found


def beside_peers(folder: Path) -> None:
    if shutil.which("lrsnash") is None:
        sys.exit("lrsnash is missing: install the package lrslib")
    measure.header(
        "All equilibria", "size", "equilibria", "lrsnash", "Gambit", "saddlepoint", "ratio", "two threads, wall"
    )
    for size in 10, 12, 14, 16:
        a, b = random_pair(size)
        path, lrs_path, nfg_path = save(a, b, folder / "game.json"), folder / "game.txt", folder / "game.nfg"
        lrs_path.write_text(f"{size} {size}\n" + "".join(" ".join(map(str, row)) + "\n" for row in a + b))
        turns = [(measure.once(["lrsnash", lrs_path]), measure.median(measure.solve(path), 3)) for _ in range(3)]
        threaded = measure.median(measure.solve(path, threads=2), 3)
        found = ours(threaded.output)
        if found != lrs(turns[0][0].output) or threaded.output != turns[0][1].output:
            raise RuntimeError("the lists of equilibria differ")
        gambit = "not run"
        if size <= GAMBIT_SIDE:
            measure.once([measure.BINARY, "convert", path, nfg_path])
            seconds, count = measure.once([sys.executable, "-c", GAMBIT, nfg_path]).output.split()
            if int(count) != len(found):
                raise RuntimeError("Gambit finds another number of equilibria")
            gambit = f"{float(seconds):.2f}"
        theirs, own = (statistics.median(turn[side].cpu for turn in turns) for side in (0, 1))
        cells = f"{theirs:.2f}", gambit, f"{own:.3f}", f"**{theirs / own:.1f}**", f"{threaded.wall:.3f}"
        measure.row(f"{size}×{size}", len(found), *cells)


def zeros_and_ones(game: Game) -> Game:
    return [[int(entry > 0) for entry in row] for row in game]


LARGE: dict[str, Callable[[], tuple[Game, Game]]] = {
    "Random, 20×20": lambda: random_pair(20),
    "Payoffs of nine digits, 16×16": lambda: random_pair(16, 10**9),
    "Payoffs 0 and 1, 16×16": lambda: (zeros_and_ones(random_pair(16)[0]), zeros_and_ones(random_pair(16)[1])),
    "Identity, 16×16": lambda: (games.table(16, 16, lambda i, j: int(i == j)),) * 2,
}


def large_games(folder: Path) -> None:
    measure.header("Large and degenerate games", "game", "extreme equilibria", "saddlepoint", "MB")
    for name, make in LARGE.items():
        run, memory = measure.with_memory(measure.solve(save(*make(), folder / "game.json"), "enumerate=true"))
        measure.row(name, len(ours(run.output)), f"{run.cpu:.2f}", memory)
