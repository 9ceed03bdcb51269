"""An exercise as it is handed out for credit: its notebooks, and the judging of what one shows."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from autograder.exercise import solution_regions
from autograder.exercise.key import Variables
from autograder.exercise.loading import Exercise
from autograder.exercise.question import Question
from autograder.exercise.r_pool import Pool
from autograder.exercise.seeding import generator
from autograder.judge.own_plots import with_own_analysis
from autograder.judge.verdict import Verdict
from autograder.judge.work import judge_work
from autograder.notebooks import setup_code
from autograder.notebooks.layout import (
    Cell,
    Notebook,
    Slot,
    check_settings,
    lay_out,
    make_cell,
    make_notebook,
)
from autograder.plots.findings import PlotFinding, plot_findings
from autograder.record.candidates import candidates, histories
from autograder.record.shape import Record
from autograder.record.writing import data_summary, release_digest

INTRODUCTION = """\
This notebook is for credit. Run each cell in turn with **Shift+Enter**, starting with the folded one \
below. Wherever you see `...`, replace the dots with your own code, and keep the name on the left. If you \
type a number, keep at least three significant figures. The `check` cells confirm only that an answer is \
in the right form; the last cell says whether you are ready to hand in. If Python restarts, run all the \
cells again from the top."""

# nbgrader gives full marks to a test cell that runs quietly, so this one must fail unless it is judged.
NO_VERDICT = """
### BEGIN HIDDEN TESTS
import os
assert os.environ.get("NBGRADER_VALIDATING"), "Not judged: grade inside the course folder made by clinreg init."
### END HIDDEN TESTS"""


@dataclass(frozen=True)
class Judged:
    """`typed_id` is None with shared data. A blank id ("") has data of its own, and is judged on them."""

    typed_id: str | None
    verdicts: dict[str, Verdict]
    findings: dict[str, dict[str, PlotFinding]]
    data: list[float]
    """The summary of the data that it was judged on, to compare with a record's."""


class Assignment:
    """`salt` makes this course's data differ from another's; without one, everyone gets the practice data."""

    def __init__(
        self, exercise: Exercise, salt: str | None, book_url: str = "", must_run: bool = False
    ) -> None:
        self.exercise = exercise
        self.salt, self.book_url = salt, book_url
        self.release = release_digest(salt)
        self._must_run = must_run
        slots = lay_out(exercise, salt is not None, book_url, INTRODUCTION)
        self.slots = [slot for slot in slots if slot.role != "hints"] + [Slot("ready", "check", "ready()")]
        self._roles = {slot.id: slot.role for slot in self.slots}
        self.watched = ("student_id", *exercise.practice_questions)
        self.plots = tuple(slot.id for slot in self.slots if slot.role == "plot")

    @cached_property
    def pool(self) -> Pool:
        """The rows that students of R get their own data from."""
        return Pool(self.exercise, self.salt or "")

    def variables(self, typed_id: str | None, language: str = "python") -> Variables:
        if language == "r" and self.salt is not None:
            return self.pool.variables(typed_id)
        own = None if self.salt is None else generator(self.exercise.id, self.salt, typed_id)
        return self.exercise.key.draw(own)

    def questions(self, typed_id: str | None, language: str = "python") -> dict[str, Question]:
        if self.salt is None:
            return self.exercise.practice_questions
        return self.exercise.key.questions(self.variables(typed_id, language))

    def data_fingerprint(self) -> str:
        """Changes when a change to the key would give students other data than they were handed."""
        digest = hashlib.sha256()
        for probe in ("first", "second", "third"):
            for name, value in self.variables(probe).items():
                if hasattr(value, "columns"):
                    value = [(column, [_stable(cell) for cell in value[column]]) for column in value.columns]
                digest.update(ascii((name, value)).encode())
        return digest.hexdigest()

    def source_notebook(self) -> Notebook:
        """For nbgrader's `source/`: solutions between its markers, and test cells that need a verdict."""
        notebook = self._notebook(solution_regions.for_nbgrader)
        for cell in notebook["cells"]:
            if cell["id"] in self.exercise.practice_questions:
                cell["source"] += NO_VERDICT
        return notebook

    def student_notebook(self) -> Notebook:
        return self._notebook(solution_regions.blanked)

    def worked_notebook(self, student_id: str) -> Notebook:
        notebook = self._notebook(solution_regions.worked)
        for cell in notebook["cells"]:
            if cell["id"] == "student-id":
                cell["source"] = cell["source"].replace('""', repr(student_id))
        return notebook

    def code_to_run(self, cell: Cell) -> str:
        """What grading executes for a repaired cell. The checks speak only to students, so they are left out."""
        role = self._roles.get(_grade_id(cell))
        if cell["cell_type"] != "code" or role == "check":
            return ""
        return self._grading_setup if role == "setup" else str(cell["source"])

    def judge(self, cells: Sequence[Cell], record: Record, codes: Sequence[str]) -> Judged:
        """`codes` names each cell among the record's steps. The data are drawn afresh."""
        position = {_grade_id(cell): at for at, cell in enumerate(cells)}
        history = histories(record, codes)
        answers = {
            name: candidates(
                history.get(name, ()), record.answers.get(name), position[slot.id], position[name]
            )
            for slot in self.slots
            for name in slot.answers
        }
        key, variables = self.exercise.key, self.variables(record.id, record.language)
        data = data_summary([variables[name] for name in key.source.tables])
        questions = self.exercise.practice_questions if self.salt is None else key.questions(variables)
        with key.blamed():
            verdicts = judge_work(questions, answers, record.models)
            checks = self._shared_plot_checks if self.salt is None else self.exercise.plot_checks(variables)
            findings = {name: plot_findings(record.plots.get(name), checks[name]) for name in self.plots}
        if questions.follow_through:
            findings = with_own_analysis(self.exercise, questions, verdicts, record.plots, findings)
        return Judged(record.id, verdicts, findings, data)

    @cached_property
    def _shared_plot_checks(self) -> dict[str, Any]:
        return self.exercise.plot_checks(self.variables(None))

    def _notebook(self, view: Callable[[str], str]) -> Notebook:
        cells = [
            make_cell(
                slot, self._setup if slot.role == "setup" else view(slot.source), **self._metadata(slot)
            )
            for slot in self.slots
        ]
        return make_notebook(cells, exercise=self.exercise.id)

    def _metadata(self, slot: Slot) -> dict[str, Any]:
        if slot.role == "id":  # As a solution cell, nbgrader would clear it.
            return {"deletable": False}
        solution = slot.role in ("task", "plot", "written")
        graded = slot.role in ("plot", "written") or slot.id in self.exercise.practice_questions
        grading = {"schema_version": 3, "grade_id": slot.id, "task": False}
        grading |= {"grade": graded, "solution": solution, "locked": not solution}
        return {"nbgrader": grading | ({"points": slot.points} if graded else {})}

    @cached_property
    def _setup(self) -> str:
        one, other = self.questions("one"), self.questions("other")
        forms = {
            name: {
                "kind": question.kind,
                "options": question.options,
                "own": question.kind != "choice" and one[name].right[0].value != other[name].right[0].value,
            }
            for name, question in self.exercise.practice_questions.items()
        }
        settings = check_settings(self.exercise) | {"questions": forms}
        settings |= {"exercise": self.exercise.id, "salt": self.salt, "must_run": self._must_run}
        settings["tables"] = list(self.exercise.key.source.tables)
        code = setup_code.checks_code(
            "form_checks", "FormChecks", settings, ["check", "ready", "my_generator"]
        )
        return setup_code.setup_cell(code, self.exercise.key.table_csv)

    @cached_property
    def _grading_setup(self) -> str:
        code = (
            "from autograder.answers import encode"
            "\nfrom autograder.exercise.seeding import generator"
            "\nnotebook['check'] = notebook['ready'] = lambda *names: None"
            f"\nnotebook['my_generator'] = lambda typed: generator({self.exercise.id!r}, {self.salt!r}, encode(typed))"
        )
        return setup_code.setup_cell(code, self.exercise.key.table_csv)


def _grade_id(cell: Cell) -> str:
    return str(cell["metadata"].get("nbgrader", {}).get("grade_id", ""))


def _stable(cell: object) -> str:
    return cell if isinstance(cell, str) else f"{cell:.6g}"
