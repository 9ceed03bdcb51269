"""What the checks of practice and graded notebooks share."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from autograder.answers import encode
from autograder.notebooks.kit.boxes import show_box
from autograder.notebooks.kit.figures import describe_figure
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

    @abstractmethod
    def _examine_answer(self, name: str, answer: Any) -> Finding: ...

    def check(self, name: str) -> None:
        """Say how the answer with this name stands."""
        show_box(*self._examine(name))

    def _examine(self, name: str) -> Finding:
        if not isinstance(name, str) or name not in self.settings["order"]:
            known = ", ".join(f'"{known}"' for known in self.settings["order"])
            return Finding("waiting", "Give check the name of an answer, in quotes", [f"One of: {known}."])
        if name in self.settings["plots"]:
            return self._examine_plot(name)
        answer = encode(self.names.get(name))
        if answer is None:
            advice = f"Replace the dots in {name} = ... above, run that cell, then run this one again."
            return Finding("waiting", f"{name}: not answered yet", [advice])
        return self._examine_answer(name, answer)

    def _examine_plot(self, name: str) -> Finding:
        drawing = describe_figure(self.names.get(name))
        if drawing is None:
            advice = f"Draw on the axes that come with {name} above, then run both cells again."
            return Finding("waiting", f"{name}: nothing is drawn yet", [advice])
        findings = plot_findings(drawing, self.settings["plots"][name]).values()
        lines = [finding.text for finding in findings]
        if all(finding.passed for finding in findings):
            return Finding("good", f"{name}: passes these checks", lines)
        return Finding("bad", f"{name}: not finished", lines)

    def _outstanding(self) -> list[str]:
        findings = map(self._examine, self.settings["order"])
        return [finding.title for finding in findings if finding.tone != "good"]
