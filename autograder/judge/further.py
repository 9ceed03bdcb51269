"""Analyses beyond the neighbours of a key's, for typed answers that nothing nearer explains."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, combinations, islice, product, zip_longest

import numpy as np
import pandas as pd
import patsy

from autograder.exercise.models import changes
from autograder.exercise.models.change import Change
from autograder.exercise.models.coding import levels_of, measured
from autograder.exercise.models.design import columns_in, is_special
from autograder.exercise.models.fitted import Fitted
from autograder.exercise.models.neighbours import MOST_TRIED
from autograder.exercise.models.subsets import round_values, usual_subsets, within_group
from autograder.exercise.paper import Paper
from autograder.judge.overwriting import rescaled
from autograder.judge.own_columns import curve, recodings, split_at

MOST_SUBSETS = 150
MOST_GIVEN_VALUES = 40
_USUAL_RECODINGS = ("same", "centred", "standardised", "np.log({})", "np.log10({})", "per 10.0")
_OWN_SCALES = ("centred", "standardised")
_CELLS = ((1, 1), (1, 0), (0, 1), (0, 0))


def other_tables(paper: Paper, model: Fitted) -> Iterator[tuple[Change, pd.DataFrame]]:
    for name, table in paper.tables.items():
        if table is not model.design.data and paper.has_table(model.design.data):
            yield changes.other_table(model.asked, name, table), table


def other_models(model: Fitted) -> Iterator[Change]:
    """The likelier come first: a term added or exchanged, one group alone, and then a predictor recoded."""
    base, data = model.asked, model.design.data
    terms = [term for term in base.predictors if not is_special(term)]
    if len(terms) > MOST_TRIED:
        return
    plain = [term[0] for term in terms if len(term) == 1 and term[0] in measured(data)]
    binary = [column for column in plain if len(levels_of(column, data)) == 2]
    if model.family == "linear" and base.outcome in measured(data):
        yield changes.other_outcome(base, f"np.log({base.outcome})")
    yield from (changes.added(base, [pair]) for pair in combinations(plain, 2) if not base.has(pair))
    yield from (changes.added(base, [(f"I({column} ** 2)",)]) for column in plain if column not in binary)
    for column in binary:
        yield from (within_group(model, column, level) for level in levels_of(column, data))
    yield from (changes.left_out(base, pair) for pair in combinations(terms, 2) if len(terms) > 3)
    yield from _recoded(model, [term[0] for term in terms if len(term) == 1 and term[0] not in binary])
    spare = [column for column in measured(data) if column not in columns_in(str(base), data)]
    for column, other in product(plain, spare if len(spare) <= MOST_TRIED else ()):
        message = f"Your model has {other} where the task needs {column}."
        yield Change(f"{other} for {column}", message, base=base, drop=((column,),), add=((other,),))


def _recoded(model: Fitted, factors: list[str]) -> Iterator[Change]:
    data = model.design.data
    made_from = {factor: columns_in(factor, data) for factor in factors}
    columns = {
        factor: one[0] for factor, one in made_from.items() if len(one) == 1 and one[0] in measured(data)
    }
    codes = [[(factor, code) for code in _codes(model, factor, column)] for factor, column in columns.items()]
    for factor, code in filter(None, chain(*zip_longest(*codes))):
        with suppress(ValueError, patsy.PatsyError):
            yield changes.recoded(model, factor, code)
    yield from rescaled([column for factor, column in columns.items() if factor == column], _OWN_SCALES)


def _codes(model: Fitted, factor: str, column: str) -> list[str]:
    if factor.startswith("spline("):
        usual = [*product(("cr", "ns", "bs"), (3, 4, 5, 6)), ("poly", 2), ("poly", 3)]
        return [code for kind, count in usual if (code := curve(f"{kind}({column})", count, model))]
    values = model.design.data[column].dropna().to_numpy(dtype=float)
    forms = [form for kind, form in recodings(values, []) if kind in _USUAL_RECODINGS]
    forms += ["C({})"] * bool(levels_of(column, model.design.data))
    cuts = dict.fromkeys([float(np.median(values)), *round_values(values)])
    forms += [split_at(sign, cut) for cut in cuts for sign in (">=", ">")]
    return [code for form in forms if (code := form.format(column)) != factor]


def other_rows(paper: Paper, model: Fitted) -> Iterator[Change]:
    distinct = {subset.kept.tobytes(): subset for subset in usual_subsets(model) if not subset.kept.all()}
    for subset in islice(distinct.values(), MOST_SUBSETS):
        yield subset.everywhere() if paper.has_table(subset.table) else subset.in_model(model.asked)


def other_values(paper: Paper, name: str) -> list[Change]:
    """Another student's value, or a number from the book, typed in place of a given name."""
    message = f"This uses another value than your own {name}. Use the name, which holds your value."
    values = [paper.givens[name].practice, *islice(paper.givens[name].own, MOST_GIVEN_VALUES)]
    if not any(isinstance(value, str) for value in values):
        values += [0, *round_values(np.outer(np.array(values), [0.3, 2]).ravel(), most=16)]
    return [Change("another value used", message, given=((name, value),)) for value in dict.fromkeys(values)]


def misread_cells(paper: Paper, model: Fitted, name: str, answer: float) -> Iterator[Change]:
    """Two counts of a 2×2 table exchanged, or the one count that would give this answer to the question `name`."""
    counts = [int(np.sum((model.x[:, -1] == exposure) & (model.y == event))) for exposure, event in _CELLS]

    def with_counts(new: dict[int, int], message: str) -> Change:
        edit = _Recount(model.terms[-1], model.asked.outcome, tuple((dict(enumerate(counts)) | new).values()))
        return Change(
            "table misread", f"{message} Read each count by the labels of its row and column.", tables=(edit,)
        )

    def with_count(cell: int, count: int) -> Change:
        return with_counts({cell: count}, f"This has a wrong count in cell {'abcd'[cell]}.")

    def excess(cell: int, count: int) -> float:
        changed = paper.under(with_count(cell, count))
        return float(changed[name].value) - answer if changed else np.nan

    totals = {1: counts[0] + counts[1], 3: counts[2] + counts[3]}
    yield with_counts(totals, "This takes each row's total for those without the event.")
    for one, other in combinations(range(4), 2):
        message = f"This has cells {'abcd'[one]} and {'abcd'[other]} the wrong way round."
        yield with_counts({one: counts[other], other: counts[one]}, message)
    for cell in range(4):
        yield from (with_count(cell, count) for count in _crossing(partial(excess, cell), 1, 2 * sum(counts)))


def _crossing(excess: Callable[[int], float], low: int, high: int) -> tuple[int, ...]:
    """The whole numbers on either side of where a steadily rising or falling function is zero."""
    at_low = excess(low)
    if not at_low * excess(high) < 0:
        return ()
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if excess(middle) * at_low > 0 else (low, middle)
    return low, high


@dataclass(frozen=True)
class _Recount:
    exposure: str
    outcome: str
    counts: tuple[int, ...]

    def __call__(self, table: pd.DataFrame) -> pd.DataFrame:
        exposure, outcome = table[self.exposure].to_numpy(), table[self.outcome].to_numpy()
        cells = (np.flatnonzero((exposure == one) & (outcome == other)) for one, other in _CELLS)
        return table.take(np.concatenate(list(map(np.resize, cells, self.counts)))).reset_index(drop=True)
