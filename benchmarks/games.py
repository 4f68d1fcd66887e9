"""Seeded matrix games, with exact entries."""

import itertools
import random
from collections.abc import Callable
from fractions import Fraction

Game = list[list[int | Fraction]]


def table(rows: int, columns: int, entry: Callable[[int, int], int | Fraction]) -> Game:
    return [[entry(i, j) for j in range(columns)] for i in range(rows)]


def uniform(rows: int, columns: int, size: int = 100, seed: int = 0) -> Game:
    rng = random.Random(seed)
    return table(rows, columns, lambda _i, _j: rng.randint(-size, size))


def blotto(own: int, other: int, fields: int) -> Game:
    def splits(troops: int) -> list[tuple[int, ...]]:
        return [split for split in itertools.product(range(troops + 1), repeat=fields) if sum(split) == troops]

    rows, columns = splits(own), splits(other)
    return [[sum((a > b) - (a < b) for a, b in zip(r, c, strict=True)) for c in columns] for r in rows]


def tournament(size: int) -> Game:
    rng = random.Random(0)
    wins = table(size, size, lambda _i, _j: rng.choice([-1, 1]))
    return table(size, size, lambda i, j: 0 if i == j else wins[i][j] if i < j else -wins[j][i])


def sparse(size: int, density: float) -> Game:
    rng = random.Random(0)
    ones = rng.sample(range(size), size)
    return table(size, size, lambda i, j: int(j == ones[i] or rng.random() < density))


def low_rank(size: int, rank: int) -> Game:
    left, right = uniform(size, rank, 9, seed=1), uniform(size, rank, 9, seed=2)
    return table(size, size, lambda i, j: sum(a * b for a, b in zip(left[i], right[j], strict=True)))


def repeated(size: int, copies: int) -> Game:
    game = uniform(size, size)
    return table(size * copies, size * copies, lambda i, j: game[i % size][j % size])


def perturbed(game: Game, digits: int) -> Game:
    noise = uniform(len(game), len(game[0]), seed=3)
    return table(len(game), len(game[0]), lambda i, j: game[i][j] * 10**digits + noise[i][j])


def scattered_scales(size: int) -> Game:
    rng = random.Random(0)
    return table(size, size, lambda _i, _j: rng.randint(-99, 99) * Fraction(10) ** rng.randint(-12, 12))


def line_scales(size: int) -> Game:
    rng, game = random.Random(0), uniform(size, size)
    rows, columns = ([Fraction(10) ** rng.randint(-6, 6) for _ in range(size)] for _ in range(2))
    return table(size, size, lambda i, j: game[i][j] * rows[i] * columns[j])


def floats(size: int, entry: Callable[[float, float], float]) -> Game:
    """Each entry is the shortest decimal of a double, as a program would save it."""
    return table(size, size, lambda i, j: Fraction(repr(entry(i / size, j / size))))


HARD: dict[str, Callable[[], Game]] = {
    "Blotto, 25 against 25 on 3 fields": lambda: blotto(25, 25, 3),
    "Blotto, 30 against 26 on 3 fields": lambda: blotto(30, 26, 3),
    "Blotto, 10 against 9 on 5 fields": lambda: blotto(10, 9, 5),
    "Tournament": lambda: tournament(400),
    "0/1, one entry in 20 set": lambda: sparse(500, 0.05),
    "0/1, one entry in 300 set": lambda: sparse(1000, 0.002),
    "Rank 10": lambda: low_rank(1000, 10),
    "Every strategy twice": lambda: repeated(500, 2),
    "All entries equal": lambda: table(1000, 1000, lambda _i, _j: 7),
    "Wide": lambda: uniform(5, 50_000),
    "Tall": lambda: uniform(20_000, 20),
    "10³⁹ + random": lambda: perturbed(table(60, 60, lambda _i, _j: 1), 39),
    "10³⁰ × rank 3 + random": lambda: perturbed(low_rank(60, 3), 30),
    "10²⁰ × Blotto + random": lambda: perturbed(blotto(10, 9, 3), 20),
    "Hilbert, signs alternating": lambda: table(60, 60, lambda i, j: Fraction((-1) ** (i + j), i + j + 1)),
    "Entries from 10⁻¹² to 10¹²": lambda: scattered_scales(60),
    "Rows and columns scaled over 10²⁴": lambda: line_scales(60),
    "Doubles of a smooth kernel": lambda: floats(500, lambda x, y: 1 / (1 + 50 * (x - y) ** 2)),
    "Random doubles": lambda: floats(500, lambda x, y: random.Random(f"{x} {y}").gauss(0, 1)),
}
