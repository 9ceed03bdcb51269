"""How unusual each word is in this class, after the words that come before it."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

RUN = 4  # Texts are compared in runs of this many words.
LONGEST_CONTEXT = 7
MOST_SURPRISE = 3.0  # In nats, so that one odd word decides nothing.
FEW = 8  # What fewer students wrote says nothing of what comes next, since they may have copied each other.
DOUBT = 4  # How many other students it takes to make a rare run an even chance.

Numbers = NDArray[np.int64]


class ClassWording:
    """Arrays with one entry for each word of each text, one text after another.

    `run` numbers the run of words that ends there, and `context` the same run without its last word.
    `writers` counts the students who wrote that run. A run that was `given`, which comes last, has no surprise,
    and nor has a student's second use of a run.
    """

    def __init__(self, texts: Sequence[Sequence[str]], given: Sequence[str]) -> None:
        texts = [*texts, given]
        every_word = list(chain.from_iterable(texts))
        vocabulary = {word: number for number, word in enumerate(dict.fromkeys(every_word))}
        words = np.fromiter(map(vocabulary.__getitem__, every_word), np.int64, len(every_word))
        self.students = len(texts)
        self.starts = np.cumsum([0, *map(len, texts)])
        self.author = np.repeat(np.arange(self.students), np.diff(self.starts))

        runs, writers = words, self._writers(words)
        chance = writers / self._uses(words).size
        for length in range(2, LONGEST_CONTEXT + 2):
            context, context_writers = np.roll(runs, 1), np.roll(writers, 1)
            runs = np.unique(context * len(vocabulary) + words, return_inverse=True)[1]
            writers = self._writers(runs)
            chance = np.where(context_writers >= FEW, writers / context_writers, chance)
            if length == RUN:
                self.run, self.context, self.writers = runs, context, writers
        # A rare idiom that a third student uses too is less likely to have passed between two.
        others = np.maximum(self.writers - 2, 0)
        chance = np.where(self.writers < FEW, np.maximum(chance, others / (others + DOUBT)), chance)
        self.is_first_use = np.zeros(len(words), bool)
        self.is_first_use[np.unique(self.run * self.students + self.author, return_index=True)[1]] = True
        self.is_given = np.isin(self.run, self.run[self.of(self.students - 1)])
        self.surprise = np.minimum(-np.log(chance), MOST_SURPRISE) * (self.is_first_use & ~self.is_given)

    def of(self, student: int) -> slice:
        return slice(self.starts[student], self.starts[student + 1])

    def _writers(self, runs: Numbers) -> Numbers:
        return np.bincount(self._uses(runs) // self.students)[runs]

    def _uses(self, runs: Numbers) -> Numbers:
        """One number for each run and writer of it. Sorting is ten times as quick here as `np.unique`."""
        uses = np.sort(runs * self.students + self.author)
        return uses[np.diff(uses, prepend=-1) > 0]
