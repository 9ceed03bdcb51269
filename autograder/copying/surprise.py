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

        # Small integers are sorted in linear time.
        words = words.astype(np.min_scalar_type(len(vocabulary)))
        order, context = np.arange(len(words)), np.zeros(len(words), np.int64)
        context_writers = context
        for length in range(1, LONGEST_CONTEXT + 2):
            order = order[np.argsort(words[order], kind="stable")]
            runs, writers, is_first_use = self._number(order, words, context)
            if length == 1:
                chance = writers / is_first_use.sum()
            else:
                chance = np.where(context_writers >= FEW, writers / context_writers, chance)
            if length == RUN:
                self.run, self.context, self.writers, self.is_first_use = runs, context, writers, is_first_use
            order, context, context_writers = (order + 1) % len(words), np.roll(runs, 1), np.roll(writers, 1)
        # A rare idiom that a third student uses too is less likely to have passed between two.
        others = np.maximum(self.writers - 2, 0)
        chance = np.where(self.writers < FEW, np.maximum(chance, others / (others + DOUBT)), chance)
        self.is_given = np.isin(self.run, self.run[self.of(self.students - 1)], kind="table")
        self.surprise = np.minimum(-np.log(chance), MOST_SURPRISE) * (self.is_first_use & ~self.is_given)

    def of(self, student: int) -> slice:
        return slice(self.starts[student], self.starts[student + 1])

    def _number(
        self, order: Numbers, words: Numbers, context: Numbers
    ) -> tuple[Numbers, Numbers, NDArray[np.bool_]]:
        """The runs, their writers, and each writer's first use. In `order`, equal runs are together, by place."""
        is_new = _changes(words[order]) | _changes(context[order])
        is_first = is_new | _changes(self.author[order])
        numbers = is_new.cumsum() - 1
        runs, is_first_use = np.empty_like(numbers), np.empty_like(is_first)
        runs[order], is_first_use[order] = numbers, is_first
        return runs, np.bincount(numbers[is_first])[runs], is_first_use


def _changes(values: Numbers) -> NDArray[np.bool_]:
    return np.concatenate([[True], values[1:] != values[:-1]])
