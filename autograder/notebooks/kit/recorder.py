"""Keeps the record that a graded notebook leaves in its outputs; docs/record.md describes it."""

import time
from collections.abc import Sequence
from typing import Any

from autograder.notebooks.kit.watcher import Watcher, error_text
from autograder.record.cell_code import settings_in
from autograder.record.writing import code_digest, data_summary, hidden_element

MOST_STEPS = 600
OLD_DATA = "It was worked out before you changed your id. Run all the cells again, from the top."


class Recorder:
    """`about` has the fields that never change, and `tables` the names that the data cell makes."""

    def __init__(self, watcher: Watcher, about: dict[str, Any], tables: Sequence[str]) -> None:
        self.drawn_for: str | None = None
        self._watcher, self._about, self._tables = watcher, about, tables
        self._steps: dict[str, dict[str, Any]] = {}
        self._data: list[float] = []
        self._plots: dict[str, tuple[dict[str, Any], float]] = {}
        self._made = 0.0

    def ran(self, code: str, answers: dict[str, Any], error: BaseException | None = None) -> None:
        if digest := code_digest(code):
            self._steps.pop(digest, None)
            self._steps[digest] = {"answers": answers} if answers else {}
            if error:
                self._steps[digest]["error"] = error_text(error)[:300].encode(errors="replace").decode()
        if len(self._steps) > MOST_STEPS:
            del self._steps[next(iter(self._steps))]
        names, sets = self._watcher.names, settings_in(code) if "rng" in code else {}
        if (
            all(name in sets and hasattr(names.get(name), "columns") for name in self._tables)
            and "rng" in sets
        ):
            self._data = data_summary([names[name] for name in self._tables])

    def drawing_for(self, typed_id: str) -> None:
        """The running cell is drawing the data of this id. What came from another id's data stops counting."""
        watcher = self._watcher
        if self.drawn_for not in (None, typed_id):
            answered = [name for name in watcher.answers if watcher.answer(name) is not None]
            for name in {*answered, *filter(watcher.drawing, watcher.plots)} - {"student_id"}:
                watcher.outdate(name, OLD_DATA)
            watcher.models = []
        self.drawn_for = typed_id

    def element(self, drawings: Sequence[str]) -> str:
        """The record as hidden HTML. It holds in full only the named drawings."""
        watcher = self._watcher
        self._made = max(time.time(), self._made + 1e-3)  # Some clocks are too coarse to order two cells.
        for name in watcher.plots:
            if not (drawing := watcher.drawing(name)):
                self._plots.pop(name, None)
            elif name not in self._plots or self._plots[name][0] != drawing:
                self._plots[name] = drawing, self._made
        stale = set(map(code_digest, watcher.stale.values()))
        return hidden_element(
            self._about
            | {
                "made": self._made,
                "id": self.drawn_for,
                "data": self._data,
                "steps": [{"code": code, **step} for code, step in self._steps.items() if code not in stale],
                "answers": {name: watcher.answer(name) for name in watcher.answers},
                "models": watcher.models,
                "plots": {name: drawing for name, (drawing, _) in self._plots.items() if name in drawings},
                "plots_made": {name: made for name, (_, made) in self._plots.items()},
            }
        )
