"""Finds the pairs of students whose shared passages are too unusual to be chance.

The weight of a passage is a log likelihood ratio: that one text follows the other, against that it follows the
habits of the class. Agreeing on an unusual word adds much, agreeing on a usual one adds nothing, and going on
differently from the same words takes weight away.
"""

import math
import statistics
from collections import defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from autograder.copying.surprise import FEW, RUN, ClassWording, Numbers
from autograder.copying.wording import Span
from autograder.run.job import usable_cores

KEPT = 0.85  # The share of words that a copier leaves as they are.
UNRELATED = -0.1  # For each word of a stretch that the other text does not have.
MARGIN = 13.5  # Above what chance usually gives. It was set on the invented classes of the tests.
NEIGHBOURS = 4
_ROWS_AT_ONCE = 64


@dataclass(frozen=True)
class Shared:
    """`spans` has, for each of the two students, the first and the last word of each shared run."""

    students: tuple[int, int]
    weight: float
    spans: tuple[list[Span], list[Span]]


def shared_passages(texts: Sequence[Sequence[str]], given: Sequence[str] = ()) -> list[Shared]:
    """The strongest evidence first. `given` are the words that every student could read, which count for nothing."""
    if sum(map(bool, texts)) < 2:
        return []
    wording = ClassWording(texts, given)
    passages = _Passages(wording)
    weights = {pair: passages.best(*pair)[0] for pair in _likely_pairs(wording)}
    # A small class shows less of its habits, so more of what is usual looks unusual.
    enough = _usual_weight(weights) + MARGIN * max(1, 200 / len(texts)) ** (1 / 3)
    found = []
    for one, other in (pair for pair, weight in weights.items() if weight >= enough):
        (weight, spans), (its_weight, its_spans) = passages.shared(one, other), passages.shared(other, one)
        if its_weight >= enough and spans and its_spans:
            found.append(Shared((one, other), min(weight, its_weight), (spans, its_spans)))
    return sorted(found, key=lambda shared: -shared.weight)


def _usual_weight(weights: Mapping[tuple[int, int], float]) -> float:
    """What chance gives in this class: the likeness of a typical student to their second nearest classmate."""
    by_student = defaultdict(list)
    for pair, weight in weights.items():
        for student in pair:
            by_student[student].append(weight)
    seconds = [sorted(each)[-2] for each in by_student.values() if each[1:]]
    return statistics.median(seconds) if seconds else 0.0


def _likely_pairs(wording: ClassWording) -> list[tuple[int, int]]:
    """Each student with the few who are most like them, as a whole and in what hardly anyone else wrote."""
    pairs: set[tuple[int, int]] = set()
    for most_writers in (max(FEW, wording.students // 3), FEW):
        used = (wording.surprise > 0) & (wording.writers > 1) & (wording.writers <= most_writers)
        entries = np.sqrt(wording.surprise[used]), (wording.author[used], wording.run[used])
        runs = sparse.csr_array(entries, shape=(wording.students, len(wording.run)))
        nearest = partial(_nearest, runs, runs.T.tocsr())
        with ThreadPoolExecutor(usable_cores()) as threads:  # SciPy and NumPy let other threads run.
            pairs.update(*threads.map(nearest, range(0, wording.students, _ROWS_AT_ONCE)))
    return sorted(pairs)


def _nearest(runs: sparse.csr_array, writers: sparse.csr_array, first: int) -> list[tuple[int, int]]:
    """For the block of students that starts at `first`."""
    likeness = (runs[first : first + _ROWS_AT_ONCE] @ writers).toarray()
    np.fill_diagonal(likeness[:, first:], 0)
    nearest = np.argpartition(-likeness, min(NEIGHBOURS, likeness.shape[1] - 1))[:, :NEIGHBOURS]
    rows, places = np.nonzero(np.take_along_axis(likeness, nearest, 1) > 0)
    return [(one, other) for one, other in np.sort([first + rows, nearest[rows, places]], 0).T.tolist()]


class _Passages:
    def __init__(self, wording: ClassWording) -> None:
        self._wording = wording
        self._if_agreeing = np.log(KEPT * np.exp(wording.surprise) + 1 - KEPT)
        self._is_theirs = np.zeros(len(wording.run), bool)

    def best(self, student: int, source: int) -> tuple[float, slice]:
        """The stretch of the student's text that is most likely to follow the source."""
        wording = self._wording
        own, theirs = wording.of(student), wording.of(source)
        parts = np.where(self._among(wording.context, own, theirs), math.log(1 - KEPT), UNRELATED)
        weights = np.where(self._among(wording.run, own, theirs), self._if_agreeing[own], parts)
        sums = np.zeros(len(weights) + 1)
        (weights * wording.is_first_use[own]).cumsum(out=sums[1:])
        stop = int((sums - np.minimum.accumulate(sums)).argmax())
        start = int(sums[: stop + 1].argmin())
        return float(sums[stop] - sums[start]), slice(start, stop)

    def shared(self, student: int, source: int) -> tuple[float, list[Span]]:
        """The weight of that stretch, and its unusual shared runs."""
        wording, (weight, stretch) = self._wording, self.best(student, source)
        own = wording.of(student)
        is_unusual = (wording.writers[own] <= max(4, wording.students // 4)) & ~wording.is_given[own]
        agrees = self._among(wording.run, own, wording.of(source))
        ends = stretch.start + np.flatnonzero((agrees & is_unusual)[stretch])
        return weight, [(max(0, end - RUN + 1), end) for end in ends.tolist()]

    def _among(self, runs: Numbers, own: slice, theirs: slice) -> NDArray[np.bool_]:
        """As `np.isin`, which takes thirty times as long to set up its table."""
        self._is_theirs[runs[theirs]] = True
        found = self._is_theirs[runs[own]]
        self._is_theirs[runs[theirs]] = False
        return found
