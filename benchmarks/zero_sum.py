"""Zero-sum games: saddlepoint's exact answer beside HiGHS's floating-point one."""

import json
import math
import time
from fractions import Fraction
from pathlib import Path

import highspy
import numpy as np

import games
import measure
from games import Game

HIGHS_METHODS: dict[str, dict[str, str | int]] = {
    "dual simplex": {"solver": "simplex", "simplex_strategy": 1},
    "primal simplex": {"solver": "simplex", "simplex_strategy": 4},
    "IPX": {"solver": "ipx", "run_crossover": "off"},
    "HiPO": {"solver": "hipo", "run_crossover": "off"},
}


def save(game: Game, path: Path) -> Path:
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in game))
    return path


def proved_value(game: Game, output: str) -> Fraction:
    """The value in saddlepoint's answer, after checking its certificate in Python's own integers."""
    answer = json.loads(output)
    value = Fraction(answer["value"])
    row_mix, column_mix = ([Fraction(weight) for weight in mix] for mix in answer["strategies"])
    scale = math.lcm(*{entry.denominator for row in game for entry in row})
    rows = [[int(entry * scale) for entry in row] for row in game]
    columns = [list(column) for column in zip(*rows, strict=True)]
    for mix, lines, best in (row_mix, columns, min), (column_mix, rows, max):
        total = math.lcm(*(weight.denominator for weight in mix))
        weights = [(i, int(weight * total)) for i, weight in enumerate(mix) if weight]
        reply = best(sum(line[i] * weight for i, weight in weights) for line in lines)
        if min(mix) < 0 or sum(mix) != 1 or Fraction(reply, total * scale) != value:
            raise RuntimeError("the answer's certificate does not hold")
    return value


def highs(game: Game, options: dict[str, str | int], limit: float) -> tuple[float, float] | None:
    """The CPU seconds of the solve alone, and the value: the least v with Ay ≤ v and Σy = 1."""
    m, n = len(game), len(game[0])
    matrix = np.block([[np.array(game, dtype=float), -np.ones((m, 1))], [np.ones((1, n)), np.zeros((1, 1))]])
    rows, columns = np.nonzero(matrix)
    solver = highspy.Highs()
    for name, setting in {"output_flag": False, "threads": 1, "time_limit": limit, **options}.items():
        if solver.setOptionValue(name, setting) != highspy.HighsStatus.kOk:
            return None
    solver.addVars(n + 1, np.append(np.zeros(n), -np.inf), np.full(n + 1, np.inf))
    solver.changeColCost(n, 1.0)
    lower, upper = np.append(np.full(m, -np.inf), 1.0), np.append(np.zeros(m), 1.0)
    starts = np.searchsorted(rows, np.arange(m + 1)).astype(np.int32)
    solver.addRows(m + 1, lower, upper, len(rows), starts, columns.astype(np.int32), matrix[rows, columns])
    start = time.process_time()
    solver.run()
    seconds = time.process_time() - start
    is_solved = solver.getModelStatus() == highspy.HighsModelStatus.kOptimal
    return (seconds, solver.getObjectiveValue()) if is_solved else None


def random_games(folder: Path) -> None:
    names = [f"HiGHS {name}" for name in HIGHS_METHODS]
    title = f"Random games beside HiGHS {highspy.Highs().version()}"
    measure.header(title, "size", *names, "saddlepoint", "ratio", "two threads, wall", "MB")
    for size in 200, 500, 1000:
        game = games.uniform(size, size)
        path = save(game, folder / "random.csv")
        ours, threaded = (measure.median(measure.solve(path, threads=threads), 5) for threads in (1, 2))
        value = proved_value(game, ours.output)
        results = [highs(game, options, limit=120.0) for options in HIGHS_METHODS.values()]
        if threaded.output != ours.output or any(result and abs(result[1] - value) > 1e-5 for result in results):
            raise RuntimeError("the answers differ")
        times = [f"{result[0]:.3f}" if result else "no answer" for result in results]
        ratio = min(result[0] for result in results if result) / ours.cpu
        memory = measure.peak_megabytes(measure.solve(path))
        measure.row(f"{size}×{size}", *times, f"{ours.cpu:.3f}", f"**{ratio:.1f}**", f"{threaded.wall:.3f}", memory)


def hard_games(folder: Path) -> None:
    measure.header("Hard games", "game", "size", "saddlepoint", "digits in the value")
    for name, make in games.HARD.items():
        game = make()
        ours = measure.median(measure.solve(save(game, folder / "hard.csv")), 3)
        digits = len(str(proved_value(game, ours.output).denominator))
        measure.row(name, f"{len(game)}×{len(game[0])}", f"{ours.cpu:.3f}", digits)


def small_game(folder: Path) -> None:
    measure.header("A small game, start to finish", "game", "wall, ms")
    path = save([[2, -1, 0], [-1, 1, 3], [0, 2, -2]], folder / "small.csv")
    measure.row("3×3 CSV to the text report", f"{measure.median([measure.BINARY, 'solve', path], 101).wall * 1e3:.1f}")
