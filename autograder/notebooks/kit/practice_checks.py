"""The checks of a practice notebook, from the judge's verdicts on the practice data."""

import contextlib
from typing import Any

from autograder.judge.forms import Malformed
from autograder.judge.lookup import look_up
from autograder.notebooks.kit.boxes import show_box
from autograder.notebooks.kit.checks import Checks, Finding


class PracticeChecks(Checks):
    def _examine_answer(self, name: str, answer: Any) -> Finding:
        try:
            row = look_up(self.settings["questions"][name], answer)
        except Malformed as malformed:
            return Finding("bad", f"{name}: not in the form asked for", [str(malformed)])
        if row["status"] == "right":
            return Finding(
                "good",
                f"{name}: right",
                [row["message"].removeprefix("Right.").strip()] * (row["message"] != "Right."),
            )
        if first := self._first_with(row["slip"], name):
            advice = f"Correct {first} first. Then run this cell and its check again."
            return Finding("bad", f"{name}: follows from the same slip as {first}", [advice])
        reading, address = self.settings["lessons"].get(row["lesson"], ("", ""))
        return Finding("bad", f"{name}: not right yet", [row["message"]], reading, address)

    def _first_with(self, slip: str, name: str) -> str:
        """The earliest other answer, above this one, that shows this slip."""
        for earlier, question in self.settings["questions"].items():
            if earlier == name or not slip:
                break
            with contextlib.suppress(Malformed):
                if look_up(question, self.watcher.answer(earlier))["slip"] == slip:
                    return str(earlier)
        return ""

    def progress(self) -> None:
        """Say how many answers are right, and which are left."""
        self._follow()
        left, count = self._outstanding(), len(self.settings["order"])
        reminder = self._written_reminder()
        if reminder:
            reminder.append("The model answers are on this exercise's page in the book.")
        title = f"{count - len(left)} of {count} done"
        show_box("waiting" if left else "good", title, left + reminder)
