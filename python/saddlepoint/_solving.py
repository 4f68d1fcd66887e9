"""The one call."""

import keyword
import os
import sys
import time
import warnings
from typing import Any

from . import _native
from ._answer import Answer
from ._catalogue import kinds
from ._errors import InputError, ReadingWarning
from ._values import is_labelled, split_pairs, with_labels

# How often Ctrl-C is listened for, and how long work goes on before it shows its progress, in seconds.
POLL, QUIET = 0.1, 5.0
MOST_THREADS = 1024


def awaited(job: _native.Job) -> _native.Solution:
    start, shown = time.monotonic(), ""
    try:
        while (solution := job.wait(POLL)) is None:
            if (seconds := time.monotonic() - start) > QUIET and not shown.endswith(clock := f" ({seconds:.0f} s)"):
                stage, done = job.progress()
                line = f"{stage or 'reading'}: {done}{clock}"
                print(f"\r{line:{len(shown)}}", end="", file=sys.stderr, flush=True)
                shown = line
        return solution
    finally:
        job.cancel()
        if shown:
            print(f"\r{'':{len(shown)}}\r", end="", file=sys.stderr, flush=True)
        for note in job.notes():
            warnings.warn(note, ReadingWarning, stacklevel=3)


def solve(
    subject: Any,
    column_payoffs: Any = None,
    /,
    *,
    time_limit: float = 600,
    memory_limit: int | str = "2GB",
    threads: int | None = None,
    **parameters: Any,
) -> Answer:
    """Solves a game exactly.

    `subject` is the name of a game or an example, the path of a file, or a table of payoffs. That is zero-sum, unless
    its cells are pairs or `column_payoffs` follows. The keywords are the game's parameters, which
    `print(saddlepoint.games()[name])` explains, and they override a file. `time_limit` is in seconds, and
    `memory_limit` in bytes or as "8GB".
    """
    if not isinstance(time_limit, int | float) or not time_limit > 0:
        raise InputError("`time_limit`: write a positive number of seconds, such as 60")
    if threads is not None and not (isinstance(threads, int) and 1 <= threads <= MOST_THREADS):
        raise InputError(f"`threads`: write a whole number from 1 to {MOST_THREADS}")
    given = {
        key[:-1] if key.endswith("_") and keyword.iskeyword(key[:-1]) else key: value
        for key, value in parameters.items()
        if value is not None
    }
    if not isinstance(subject, str | os.PathLike):
        second = {} if column_payoffs is None else {"column_payoffs": column_payoffs}
        subject, given = "matrix", {"payoffs": subject, **second, **given}
    elif column_payoffs is not None:
        raise InputError(f"after {subject!r}, give each parameter by its name, as in payoffs=table")
    is_name = isinstance(subject, str) and (
        subject in kinds() or not (os.path.isfile(subject) or any(mark in subject for mark in "./\\"))
    )
    if any(map(is_labelled, given.values())):
        given = with_labels(given, kinds().get(subject))
    if subject == "matrix" and "column_payoffs" not in given:
        given |= split_pairs(given.get("payoffs"))
    target = subject if is_name else (os.path.expanduser(subject),)
    solution = awaited(_native.Job(target, given, time_limit, str(memory_limit), threads or 0))
    return Answer(dict.items(solution.answer()), solution.render)
