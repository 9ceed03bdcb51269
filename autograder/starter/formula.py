"""Reads a model formula as Python and R users write it. Nothing in it is evaluated."""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import product

from autograder.errors import UserError
from autograder.tables import heading_key

Level = str | float
LONGEST_FORMULA = 1000
_MOST_TERMS = 40
_MATHS = ("log", "log2", "log10", "sqrt", "exp")
_CATEGORY = ("C", "factor", "as.factor", "relevel")
_CALLS = (*_MATHS, *_CATEGORY, "I", "Surv", "strata", "offset", "ordered", "Treatment", "c", "as.numeric")
_TOKEN = re.compile(r"""Q\(\s*(?:"[^"]*"|'[^']*')\s*\)|`[^`]*`|"[^"]*"|'[^']*'|\w+(?:\.\w+)*|\s+|==|\*\*|.""")
_ENDS_A_NAME = {"+", "~", "*", "**", ":", "==", "^"}
_EXAMPLE = 'Write it like "sbp ~ age + C(race)". docs/own-exercises.md lists what a formula can hold.'


@dataclass(frozen=True)
class Factor:
    """A column as the formula uses it. `code` is Python, such as `np.log(age)`; for a bare column, its name."""

    column: str
    code: str


@dataclass
class Formula:
    """`event` is the outcome's value that counts as the event, and `order` its categories from the lowest."""

    outcome: Factor = Factor("", "")
    time: str = ""
    event: Level | None = None
    order: list[Level] | None = None
    terms: list[tuple[Factor, ...]] = field(default_factory=list)
    offset: Factor | None = None
    strata: str = ""
    references: dict[str, Level | None] = field(default_factory=dict)
    slopes: set[str] = field(default_factory=set)

    @property
    def predictors(self) -> list[str]:
        return list(dict.fromkeys(factor.column for term in self.terms for factor in term))

    @property
    def columns(self) -> list[str]:
        extra = [self.offset.column if self.offset else "", self.strata]
        return list(dict.fromkeys(filter(None, [self.time, self.outcome.column, *self.predictors, *extra])))


def possible_headings(text: str) -> set[str]:
    """The keys of all that could be a heading in the formula. A heading may have spaces, dots and brackets."""
    tokens = _tokens(text)
    return {key for start in range(len(tokens)) for key, _ in _runs(tokens, start)}


def read_formula(text: str, names: Mapping[str, str]) -> Formula:
    """`names` gives the name in code for the key of each of the table's headings."""
    sides = _in_python(_tokens(text), names).split("~")
    try:
        left, right = (ast.parse(side.strip(), mode="eval").body for side in sides)
    except (SyntaxError, ValueError, RecursionError):
        raise UserError(f'"{text}" is not of the form "outcome ~ predictor + predictor".', _EXAMPLE) from None
    reader = _Reader(set(names.values()))
    reader.outcome(left)
    terms: dict[frozenset[Factor], tuple[Factor, ...]] = {}
    for term in reader.terms(right):
        terms.setdefault(frozenset(term), term)
    formula = reader.formula
    formula.terms = sorted(terms.values(), key=len)
    if not formula.terms or {formula.outcome.column, formula.time} & set(formula.predictors):
        raise UserError(f'"{text}" needs at least one predictor, and the outcome cannot be one.', _EXAMPLE)
    return formula


def _tokens(text: str) -> list[str]:
    if len(text) > LONGEST_FORMULA:
        raise UserError(f"The formula is over the limit of {LONGEST_FORMULA} characters.", "Shorten it.")
    return _TOKEN.findall(text.translate(str.maketrans("“”‘’", "\"\"''")))


def _runs(tokens: list[str], start: int) -> list[tuple[str, int]]:
    """Each run of tokens from `start` that has whole brackets, as its key and its end, the longest first."""
    first = tokens[start]
    if first.startswith(("`", "Q(")):
        return [(heading_key(first.removeprefix("Q(")), start + 1)]
    runs, depth = [], 0
    for end, token in enumerate(tokens[start : start + 30] if first[0].isalnum() else (), start + 1):
        depth += (token in "([") - (token in ")]")
        if depth < 0 or token in _ENDS_A_NAME or token[0] in "\"'" or (token in ",=" and not depth):
            break
        if not depth and (token[0].isalnum() or token in ")]%?"):
            runs.append((heading_key("".join(tokens[start:end])), end))
    return runs[::-1]


def _in_python(tokens: list[str], names: Mapping[str, str]) -> str:
    """`**` stands for `:` between terms, since it binds as tightly, and for a power inside a call."""
    written, at = [], 0
    while at < len(tokens):
        token, following = tokens[at], next((later for later in tokens[at + 1 :] if later.strip()), "")
        call = re.sub(r"^(np|numpy)\.", "", token)
        if (following == "(" and call in _CALLS) or following == "=":
            token, at = call.replace(".", "_"), at + 1
        elif found := next(((names[key], end) for key, end in _runs(tokens, at) if key in names), None):
            token, at = found
        else:
            token, at = {":": "**", "^": "**"}.get(token, token), at + 1
        written.append(token)
    return "".join(written)


class _Reader:
    def __init__(self, columns: set[str]) -> None:
        self.columns, self.formula = columns, Formula()

    def outcome(self, node: ast.expr) -> None:
        match node, _arguments(node):
            case ast.Call(func=ast.Name("Surv")), [time, status]:
                self.formula.time = self._column(time)
                self.outcome(status)
            case ast.Call(func=ast.Name("ordered")), [column, *levels]:
                self.formula.order = [_level(item) for listed in levels for item in _arguments(listed)]
                self.outcome(column)
            case ast.Call(func=ast.Name("I" | "as_numeric")), [ast.Compare() as inner]:
                self.outcome(inner)
            case ast.Compare(left=column, ops=[ast.Eq()], comparators=[value]), _:
                self.formula.event = _level(value)
                self.outcome(column)
            case _:
                self.formula.outcome = self._factor(node)

    def terms(self, node: ast.expr) -> list[tuple[Factor, ...]]:
        match node, _arguments(node):
            case ast.Constant(1), _:
                return []
            case ast.BinOp(left, ast.Add(), right), _:
                return self.terms(left) + self.terms(right)
            case ast.BinOp(left, ast.Mult() | ast.Pow() as operator, right), _ if not isinstance(
                right, ast.Constant
            ):
                sides = self.terms(left), self.terms(right)
                if len(sides[0]) * len(sides[1]) > _MOST_TERMS:
                    raise UserError(f"The formula has over {_MOST_TERMS} terms.", "Use fewer interactions.")
                crossed = [tuple(dict.fromkeys(one + other)) for one, other in product(*sides)]
                return [*sides[0], *sides[1], *crossed] if isinstance(operator, ast.Mult) else crossed
            case ast.Call(func=ast.Name("offset")), [inner] if not self.formula.offset:
                self.formula.offset = self._factor(inner)
                return []
            case ast.Call(func=ast.Name("strata")), [inner] if not self.formula.strata:
                self.formula.strata = self._column(inner)
                return []
        return [(self._factor(node),)]

    def _factor(self, node: ast.expr) -> Factor:
        match node, _arguments(node):
            case ast.Call(func=ast.Name("C" | "factor" | "as_factor" | "relevel")), [inner, *settings] if (
                len(settings) < 2
            ):
                factor = self._factor(inner)
                chosen = [item for setting in settings for item in _arguments(setting) or [setting]]
                self.formula.references[factor.column] = _level(chosen[0]) if chosen else None
                return Factor(self._column(ast.parse(factor.code, mode="eval").body), factor.code)
            case ast.Call(func=ast.Name("I" | "as_numeric")), [ast.Name() as inner]:
                self.formula.slopes.add(self._column(inner))
                return self._factor(inner)
            case ast.Call(func=ast.Name(name)), [inner] if name in (*_MATHS, "I"):
                used = list(dict.fromkeys(self._columns_in(inner)))
                if len(used) == 1:
                    self.formula.slopes.add(used[0])
                    return Factor(used[0], re.sub(rf"\b({'|'.join(_MATHS)})\(", r"np.\1(", ast.unparse(node)))
        return Factor(self._column(node), self._column(node))

    def _columns_in(self, node: ast.expr) -> list[str]:
        match node:
            case ast.Constant(int() | float()):
                return []
            case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() | ast.Div() | ast.Pow(), right):
                return self._columns_in(left) + self._columns_in(right)
            case ast.Call(ast.Name(name), [inner], []) if name in _MATHS:
                return self._columns_in(inner)
        return [self._column(node)]

    def _column(self, node: ast.expr) -> str:
        if isinstance(node, ast.Name) and node.id in self.columns:
            return node.id
        if isinstance(node, ast.Name | ast.Attribute):
            raise UserError(
                f'The table has no column "{ast.unparse(node)}". It has: {", ".join(sorted(self.columns))}.',
                "Correct the --formula.",
            )
        raise UserError(f"An exercise cannot be made with {ast.unparse(node)} in its formula.", _EXAMPLE)


def _arguments(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.Call):
        return [*node.args, *(keyword.value for keyword in node.keywords)]
    return node.elts if isinstance(node, ast.List | ast.Tuple) else []


def _level(node: ast.expr) -> Level:
    match node:
        case ast.Constant(str() | int() | float() as value):
            return value
        case ast.Name(word):
            return word
    raise UserError(f"{ast.unparse(node)} in the formula should be one of a column's values.", _EXAMPLE)
