"""The checks of a graded notebook, which know the form of each answer and nothing of its value."""

import os
from typing import Any

import numpy as np
from IPython import get_ipython

from autograder.answers import encode
from autograder.exercise.seeding import generator, normalise_id
from autograder.judge.forms import Malformed, read_answer, show
from autograder.notebooks.kit.boxes import show_box
from autograder.notebooks.kit.checks import Checks, Finding
from autograder.notebooks.kit.recorder import Recorder
from autograder.record.writing import release_digest

NO_ID = "Type your student id between the quotes near the top, then run all the cells again."
OLD_NUMBER = (
    "You gave this same number before you changed your id, so it belongs to the old data. Type it again from "
    "your new output. If it really is the same there, type one more digit."
)
SAVE = "Save the notebook without clearing its outputs, and hand in this .ipynb file."
CHANGES = "If you change a cell, run it and then run this one again before you save."
MUST_RUN = (
    "Your teacher will run this notebook again from the top. Before you save, restart Python, run all the "
    "cells, and make sure that this box is still green."
)


class FormChecks(Checks):
    def __init__(self, names: dict[str, Any], settings: dict[str, Any]) -> None:
        super().__init__(names, settings)
        about = {"exercise": settings["exercise"], "release": release_digest(settings["salt"])}
        self.recorder = Recorder(self.watcher, about, settings["tables"])
        self._first_given_for: dict[tuple[str, str], str | None] = {}
        if shell := get_ipython():  # A student may put cells of their own above the set-up cell.
            for code in shell.history_manager.input_hist_raw:
                self.recorder.ran(code, {})
        self._follow()

    def my_generator(self, student_id: object) -> np.random.RandomState:
        """The random numbers that belong to this id."""
        typed = normalise_id(encode(student_id))
        self.recorder.drawing_for(typed)
        if not typed:
            show_box("bad", "These are not your data yet", [NO_ID])
        return generator(self.settings["exercise"], self.settings["salt"], typed)

    def check(self, name: str) -> None:
        """Say whether the answer with this name is in the right form."""
        self._follow()
        finding = self._examine(name)
        show_box(*finding, hidden=self.recorder.element([name] if isinstance(name, str) else []))
        # `nbgrader validate` notices only errors.
        if os.environ.get("NBGRADER_VALIDATING") and finding.tone != "good":
            raise AssertionError(" ".join([f"{finding.title}.", *finding.lines]))

    def ready(self) -> None:
        """Say whether the notebook can be handed in."""
        self._follow()
        findings = map(self._examine, self.settings["order"])
        left = self._id_faults() + [
            " ".join([f"{finding.title}.", *finding.lines]) for finding in findings if finding.tone != "good"
        ]
        record = self.recorder.element(self.watcher.plots)
        if left:
            show_box("bad", "Not ready to hand in", left + self._written_reminder(), hidden=record)
        else:
            last = [MUST_RUN] if self.settings["must_run"] else [CHANGES]
            lines = [*self._typed_reminder(), *self._written_reminder(), *last, SAVE]
            show_box("good", "Ready to hand in", lines, hidden=record)

    def _follow(self, error: BaseException | None = None) -> None:
        given = self.watcher.follow(error)
        self.recorder.ran(self.watcher.running, given, error)
        for name, value in given.items() if self.recorder.drawn_for is not None else ():
            self._first_given_for.setdefault((name, repr(value)), self.recorder.drawn_for)

    def _examine_answer(self, name: str, answer: Any) -> Finding:
        form = self.settings["questions"][name]
        try:
            value = read_answer(answer, form["kind"], form["options"])
        except Malformed as malformed:
            return Finding("bad", f"{name}: not in the form asked for", [str(malformed)])
        lines = ["It is in the right form. Whether it is right is judged after you hand in."]
        if isinstance(value, tuple):
            given_for = self._first_given_for.get((name, repr(answer)), self.recorder.drawn_for)
            # Whole numbers, such as counts, are often the same by chance.
            if form["own"] and given_for != self.recorder.drawn_for and any(end % 1 for end in value):
                advice = (
                    OLD_NUMBER if name in self.watcher.typed else "Run all the cells again, from the top."
                )
                return Finding("bad", f"{name}: comes from the data of your earlier id", [advice])
            if form["kind"] != "row" and any(float(f"{end:.2g}") == end for end in value):
                lines.append("If you rounded it, keep at least three significant figures.")
        return Finding("good", f"{name}: recorded as {show(value)}", lines)

    def _id_faults(self) -> list[str]:
        if self.settings["salt"] is None:
            return []
        if "student_id" in self.watcher.spoiled:
            return [f"{self.watcher.spoiled['student_id']} Put your id between straight quotes."]
        if "student_id" not in self.names:
            return ["The cell with your student id has not run yet. Run all the cells, from the top."]
        typed = normalise_id(self.watcher.answer("student_id"))
        if not typed:
            return [NO_ID]
        if self.recorder.drawn_for is None:
            return ["The cell that makes your data has not run yet. Run all the cells, from the top."]
        if typed != self.recorder.drawn_for:
            return ["Your id has changed since your data were made. Run all the cells again."]
        return []

    def _typed_reminder(self) -> list[str]:
        """After a restart nothing is known of an earlier id."""
        forms = self.settings["questions"]
        typed = ", ".join(name for name in forms if name in self.watcher.typed and forms[name]["own"])
        reminder = (
            f"You typed the numbers for {typed}. They must come from the data of the id "
            f"{self.recorder.drawn_for}. If you changed your id after typing them, type them again."
        )
        return [reminder] if typed else []
