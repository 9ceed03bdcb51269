"""Follows what each cell does to the answers, the fitted models and the plots, in a kernel or in the grader."""

import difflib
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from autograder.answers import encode
from autograder.notebooks.kit.figures import describe_figure
from autograder.notebooks.kit.models import describe_models
from autograder.record.cell_code import settings_in

MOST_MODELS = 40


class _Fit(NamedTuple):
    """`cell` tells the cell that made it: its id, or where the editor gives none, the answers that it sets."""

    model: dict[str, Any]
    cell: frozenset[str]


class Watcher:
    """`names` is the notebook's namespace. A name can keep a value that the notebook no longer gives it."""

    def __init__(self, names: dict[str, Any], answers: Sequence[str], plots: Sequence[str] = ()) -> None:
        self.names, self.answers, self.plots = names, answers, plots
        self.running = self.cell_id = ""
        self.models: list[dict[str, Any]] = []
        self.typed: set[str] = set()
        self.misspelt: dict[str, str] = {}
        self.spoiled: dict[str, str] = {}
        """Why a name's value does not count, as advice to the student."""
        self.stale: dict[str, str] = {}
        """For each name that comes from an earlier id or model, the code that must run again."""
        self._set_by: dict[str, str] = {}
        self._fits: dict[str, _Fit] = {}
        self._fits_used: dict[str, dict[str, _Fit]] = {}
        self._seen: dict[str, str] = {}
        self._figures: dict[str, tuple[object, dict[str, Any] | None]] = {}

    def answer(self, name: str) -> Any:
        return None if name in self.spoiled else encode(self.names.get(name))

    def drawing(self, name: str) -> dict[str, Any] | None:
        """The figure as it was when its cell showed it."""
        figure = self.names.get(name)
        if name not in self._figures or self._figures[name][0] is not figure:
            self._figures[name] = figure, describe_figure(figure)
        return None if name in self.spoiled else self._figures[name][1]

    def follow(self, error: BaseException | None = None) -> dict[str, Any]:
        """Takes in what the running cell has done so far, and gives the answers that it has set."""
        settings = settings_in(self.running)
        stopped_at = self._line_of(error) if error else float("inf")
        reached = {name for name, setting in settings.items() if setting.line < stopped_at}
        given = {}
        for name in self.answers:
            value = encode(self.names.get(name))
            text = repr(value)  # Tells 1 from 1.0.
            if name in self.names and text != self._seen.get(name, "None"):
                reached.add(name)
                given[name], self._seen[name] = value, text
            elif name in reached and value is not None:
                given[name] = value
        used = dict.fromkeys(re.findall(r"""(?<!["'\w])\w+""", self.running))
        self._follow_fits(reached)
        for name in (*self.answers, *self.plots):
            if name in reached:
                self._set_by[name] = self.running
                self._fits_used[name] = {fit: self._fits[fit] for fit in used if fit in self._fits}
                for faults in (self.spoiled, self.misspelt, self.stale):
                    faults.pop(name, None)
                (self.typed.add if name in settings and settings[name].is_typed else self.typed.discard)(name)
            elif error and name in settings:
                self.spoiled[name] = _after_error(name, error)
        self._note_misspellings(reached, set(settings))
        self._capture(list(used))
        return given

    def outdate(self, name: str, why: str) -> None:
        self.spoiled[name] = why
        self.stale[name] = self._set_by.get(name, "")

    def _follow_fits(self, reached: set[str]) -> None:
        """A student who corrects a model often forgets the cells below that used it."""
        cell = frozenset([self.cell_id] if self.cell_id else reached.intersection(self.answers))
        for fit in reached & self.names.keys():
            self._fits.pop(fit, None)
            for model in describe_models({fit: self.names[fit]})[:1]:
                self._fits[fit] = _Fit(model, cell)
                for name, fits in self._fits_used.items():
                    was = fits.get(fit)
                    if was and name not in reached and was.cell & cell and was.model != model:
                        self.outdate(name, f"It was worked out before you changed {fit}. Run its cell again.")

    def _line_of(self, error: BaseException) -> int:
        frames = error.__traceback__
        while frames and frames.tb_frame.f_globals is not self.names:
            frames = frames.tb_next
        return frames.tb_lineno if frames else 0

    def _note_misspellings(self, reached: set[str], mentioned: set[str]) -> None:
        blank = [
            name for name in self.answers if name not in mentioned and self._seen.get(name, "None") == "None"
        ]
        for other in reached.difference(self.answers):
            value = encode(self.names.get(other)) if blank else None
            if value is not None and not isinstance(value, dict):
                for name in difflib.get_close_matches(other.lower(), blank, n=1, cutoff=0.85):
                    self.misspelt[name] = other

    def _capture(self, used: list[str]) -> None:
        for model in describe_models({name: self.names[name] for name in used if name in self.names}):
            self.models = [*(other for other in self.models if other != model), model][-MOST_MODELS:]
        for name in self.plots:
            if name in used:
                self._figures.pop(name, None)
            self.drawing(name)


def error_text(error: BaseException) -> str:
    """The name and the message of an exception, even of one whose `__str__` is broken."""
    try:
        message = error.msg if isinstance(error, SyntaxError) and error.msg else str(error)
    except Exception:
        message = ""
    # From Python 3.13, an unclosed bracket raises a private kind of SyntaxError.
    return f"{type(error).__name__.replace('_IncompleteInputError', 'SyntaxError')}: {message[:2000]}"


def _after_error(name: str, error: BaseException) -> str:
    cause = f"The cell that sets {name} stopped with an error: {error_text(error)[:200].rstrip('.')}."
    if isinstance(error, NameError):
        return f"{cause} Check the spelling of that name, or first run the cell that makes or imports it."
    if "ellipsis" in cause:
        return f"{cause} Some dots (...) in it, or in a cell above, are not replaced yet."
    return f"{cause} Correct that cell and run it again."
