"""What the checks of practice and graded notebooks share."""

import contextlib
from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from IPython import get_ipython

from autograder.notebooks.kit.boxes import show_box
from autograder.notebooks.kit.watcher import Watcher
from autograder.plots.findings import plot_findings


class Finding(NamedTuple):
    tone: str
    title: str
    lines: list[str]
    reading: str = ""
    address: str = ""


class Checks(ABC):
    """`names` is the notebook's own namespace; `settings` describes its questions and plots."""

    def __init__(self, names: dict[str, Any], settings: dict[str, Any]) -> None:
        self.names = names
        self.settings = settings
        self.watcher = Watcher(names, ["student_id", *settings["questions"]], list(settings["plots"]))

    @classmethod
    def start(cls, names: dict[str, Any], settings: dict[str, Any]) -> "Checks":
        """Running the set-up cell again keeps all that is known."""
        if getattr(names.get("_checks"), "settings", None) != settings:
            checks = names["_checks"] = cls(names, settings)
            if shell := get_ipython():
                shell.events.register("pre_run_cell", checks._before_cell)
                shell.events.register("post_run_cell", checks._after_cell)
        return names["_checks"]

    @abstractmethod
    def _examine_answer(self, name: str, answer: Any) -> Finding: ...

    def check(self, name: str) -> None:
        """Say how the answer with this name stands."""
        self._follow()
        show_box(*self._examine(name))

    def _before_cell(self, info: Any) -> None:
        self.watcher.running, self.watcher.cell_id = info.raw_cell, getattr(info, "cell_id", None) or ""

    def _after_cell(self, result: Any) -> None:
        shell = get_ipython()
        if shell and self.names.get("_checks") is not self:  # After %reset, or another notebook's set-up.
            shell.events.unregister("pre_run_cell", self._before_cell)
            shell.events.unregister("post_run_cell", self._after_cell)
            return
        with contextlib.suppress(Exception):  # An error here would be shown under the student's cell.
            self.watcher.running = result.info.raw_cell
            self._follow(result.error_before_exec or result.error_in_exec)

    def _follow(self, error: BaseException | None = None) -> None:
        self.watcher.follow(error)

    def _examine(self, name: str) -> Finding:
        if not isinstance(name, str) or name not in self.settings["order"]:
            known = ", ".join(f'"{known}"' for known in self.settings["order"])
            return Finding("waiting", "Give check the name of an answer, in quotes", [f"One of: {known}."])
        if name in self.watcher.spoiled:
            return Finding("bad", f"{name}: its cell must run again", [self.watcher.spoiled[name]])
        if name in self.settings["plots"]:
            return self._examine_plot(name)
        answer = self.watcher.answer(name)
        if answer is None:
            return Finding("waiting", f"{name}: not answered yet", [self._why_blank(name)])
        return self._examine_answer(name, answer)

    def _why_blank(self, name: str) -> str:
        if other := self.watcher.misspelt.get(name):
            return f"This check looks for the name {name}, but you set {other}. Correct the name and run that cell."
        if name not in self.names:
            return (
                f"No cell that sets {name} has run since Python started. Check that the name is spelled "
                "this way in the cell above, then run all the cells from the top."
            )
        if self.names[name] is None:
            return f"{name} holds None. Store the value itself: print(...), for example, gives back nothing."
        if name in self.settings["plots"]:
            return f"Draw on the axes that come with {name} above, then run both cells again."
        return f"Replace the dots in {name} = ... above, run that cell, then run this one again."

    def _examine_plot(self, name: str) -> Finding:
        drawing = self.watcher.drawing(name)
        if drawing is None:
            return Finding("waiting", f"{name}: nothing is drawn yet", [self._why_blank(name)])
        findings = plot_findings(drawing, self.settings["plots"][name]).values()
        lines = [finding.text for finding in findings]
        if all(finding.passed for finding in findings):
            return Finding("good", f"{name}: passes these checks", lines)
        return Finding("bad", f"{name}: not finished", lines)

    def _outstanding(self) -> list[str]:
        findings = map(self._examine, self.settings["order"])
        return [finding.title for finding in findings if finding.tone != "good"]

    def _written_reminder(self) -> list[str]:
        """A kernel cannot see text cells."""
        count = self.settings["written"]
        answers = "your written answer" if count == 1 else f"your {count} written answers"
        return [f'This check cannot see {answers}. Make sure that no "YOUR ANSWER HERE" is left.'] * bool(
            count
        )
