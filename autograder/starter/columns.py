"""Works out what one column of an instructor's table holds."""

import keyword
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from autograder.errors import UserError
from autograder.exercise.study_table import holds_numbers, is_missing, numbers_in
from autograder.starter.formula import Level
from autograder.tables import Row, Table

MOST_CATEGORIES = 12
_MOST_CODES = 6
YES_OR_NO = {"yes": 1, "no": 0, "true": 1, "false": 0, "y": 1, "n": 0}
_YES_AND_NO: dict[Level, str] = {0: "no", 1: "yes"}
# As a column's name in a formula, each of these would hide what the worked code means by it.
_TAKEN = {"np", "pd", "data", "function", "repeat", "next", "log", "exp", "sqrt", "strata", "offset"}
_CONTROL = re.compile(r"placebo|control|none|no|never|standard|usual.*|untreated|non.*|normal")
_NINES = re.compile(r"-9|-?99+(\.9+)?")
_UNIT = re.compile(r"(.+?)\s*(?:\(([^()]+)\)|\[([^][]+)\]|,\s(.+))")


@dataclass
class Column:
    """`name` is for code and `label` for prose. `levels` are a category's values, the reference first.

    `meanings` says what each code stands for.
    """

    name: str
    label: str
    unit: str
    values: list[Level | None]
    levels: list[Level] = field(default_factory=list)
    meanings: dict[Level, str] = field(default_factory=dict)

    def distinct(self) -> list[Level]:
        """In their natural order, which puts "<25" before "25-34" and "100+"."""
        return sorted({value for value in self.values if value is not None}, key=_rank)

    def find(self, wanted: Level) -> Level:
        """The value that the instructor means, by itself or by its meaning, whatever its letter case."""
        spelling = _spelling(show(wanted))
        spelling = _YES_AND_NO.get(YES_OR_NO.get(spelling, ""), spelling) if self.is_yes_or_no else spelling
        for value in self.distinct():
            if value == wanted or spelling in (_spelling(show(value)), _spelling(self.meaning(value))):
                return value
        raise UserError(
            f'{self.name} has no value "{show(wanted)}". It has: {self.listed()}.', "Use one of those."
        )

    def listed(self) -> str:
        values = self.distinct()
        return ", ".join(map(show, values[:MOST_CATEGORIES])) + " and others" * (
            len(values) > MOST_CATEGORIES
        )

    def looks_coded(self) -> bool:
        values = self.distinct()
        return len(values) <= _MOST_CODES and all(
            isinstance(value, int) and 0 <= value <= 9 for value in values
        )

    def take_codes(self, codes: Mapping[str, str]) -> None:
        """Besides a name, a code may mean "missing", or "real" for a value that only looks like a code."""
        given = {self.find(code): meaning for code, meaning in codes.items()}
        missing = {value for value, meaning in given.items() if meaning.casefold() == "missing"}
        self.values = [None if value in missing else value for value in self.values]
        for value in self._far_nines():
            if value not in given:
                raise UserError(
                    f'{self.name} has the value {value:g}, far from all the others. It may be a code for "unknown".',
                    f'Add --codes "{self.name}: {value:g}=missing" or --codes "{self.name}: {value:g}=real".',
                )
        self.meanings |= {v: text for v, text in given.items() if text.casefold() not in ("missing", "real")}

    def _far_nines(self) -> list[float]:
        """A 999 that lies further from the other values than they lie apart, or a -9 among positive ones."""
        numbers = [value for value in self.distinct() if not isinstance(value, str)]
        nines = [number for number in numbers if _NINES.fullmatch(f"{number:.10g}")]
        others = [number for number in numbers if number not in nines]
        if len(others) < 2:
            return []
        low, high = others[0], others[-1]
        return [number for number in nines if number > 2 * high - low or number < 0 <= low]

    def meaning(self, value: Level) -> str:
        return self.meanings.get(value) or show(value)

    @property
    def is_yes_or_no(self) -> bool:
        return self.meanings == _YES_AND_NO

    def make_category(self, reference: Level | None) -> None:
        """Unless told, the reference is the lowest code or band, a control group, or else the largest group."""
        levels = self.distinct()
        if len(levels) > MOST_CATEGORIES:
            raise UserError(
                f"{self.name} holds {len(levels)} different values.",
                f"A predictor must be a number, or have at most {MOST_CATEGORIES} categories.",
            )
        controls = [level for level in levels if _CONTROL.fullmatch(_spelling(show(level)))]
        if reference is not None:
            first = self.find(reference)
        elif all(re.search(r"\d", show(level)) for level in levels):
            first = levels[0]
        else:
            first = max(controls or levels, key=self.values.count)
        self.levels = [first, *(level for level in levels if level != first)]


def identifier(heading: str) -> str:
    plain = unicodedata.normalize("NFKD", heading.casefold()).encode("ascii", "ignore").decode()
    name = re.sub(r"[\W_]+", "_", plain).strip("_")
    return name if name[:1].isalpha() and not keyword.iskeyword(name) and name not in _TAKEN else f"x_{name}"


def read_column(table: Table, rows: Sequence[Row], at: int, name: str, described: str) -> Column:
    """`described` is a label such as "Age (years)", whose end is taken for the unit."""
    parts = _UNIT.fullmatch(described)
    label, unit = (parts[1], parts[2] or parts[3] or parts[4]) if parts else (described, "")
    texts = [None if is_missing(text := row.text(at)) else text for row in rows]
    spellings = Counter(unicodedata.normalize("NFC", text) for text in texts if text)
    if spellings and set(map(_spelling, spellings)) <= YES_OR_NO.keys():
        coded: list[Level | None] = [YES_OR_NO[_spelling(text)] if text else None for text in texts]
        return Column(name, label, "", coded, meanings=dict(_YES_AND_NO))
    if holds_numbers(rows, at) and not _has_open_band(spellings):
        numbers = numbers_in(table, rows, at)
        is_whole = all(number is None or number.is_integer() for number in numbers)
        return Column(name, label, unit, [int(n) if is_whole and n is not None else n for n in numbers])
    # pandas reads "None" in a CSV file as a missing value.
    usual = {_spelling(text): re.sub("^None$", "none", text) for text, _ in reversed(spellings.most_common())}
    return Column(name, label, unit, [usual[_spelling(text)] if text else None for text in texts])


def show(value: Level) -> str:
    return value if isinstance(value, str) else f"{value:g}"


def _has_open_band(spellings: Counter[str]) -> bool:
    """As in 0, 1, 2, 3+. One "<5" among measurements is not a category."""
    bands = [count for text, count in spellings.items() if re.fullmatch(r"[<>≤≥]=? ?\d+|\d+ ?\+", text)]
    return len(spellings) <= MOST_CATEGORIES and min(bands, default=0) > 2


def _spelling(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().rstrip(".,; ")


def _rank(value: Level) -> tuple[float, bool, str]:
    if not isinstance(value, str):
        return value, False, ""
    number = re.search(r"\d+(\.\d+)?", value)
    return (
        float(number[0]) if number else -1,
        not re.match(r"[<≤]|under|below", value.casefold()),
        value.casefold(),
    )
