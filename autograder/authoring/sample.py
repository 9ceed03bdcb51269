"""Invented students' notebooks, for trying an exercise and the grading of it."""

import json
import math
import random
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from autograder.authoring.sample_answers import vary, written_answers
from autograder.course.folder import Course
from autograder.course.outputs import outputs_of
from autograder.errors import UserError
from autograder.exercise.question import Question, Value
from autograder.notebooks.assignment import Assignment
from autograder.notebooks.layout import Notebook, notebook_text
from autograder.r.document import RAssignment
from autograder.run.saving import run_and_save

WRITTEN_ANSWER = "(A sample student's written answer, for trying out the marking.)"


@dataclass
class SampleStudent:
    """`slips` maps each question that should lose its marks to the mistake made, or to "" if it has no name."""

    id: str
    slips: dict[str, str] = field(default_factory=dict)
    forgot_id: bool = False


def write_class(
    course: Course,
    assignment: Assignment,
    folder: Path,
    students: int,
    mixed: bool,
    cleared: bool = False,
    language: str = "python",
) -> list[SampleStudent]:
    """Write `folder/<id>/<exercise>.ipynb` for each student, run and saved unless `cleared`.

    In R, the file is `<exercise>.Rmd`, which has no outputs.
    The same call gives the same class, and leaves alone the files that it has already made.
    """
    if language == "r" and not assignment.exercise.has_r:
        raise UserError(
            f"{assignment.exercise.id} can be done only in Python.",
            "docs/r.md says how to add R to an exercise.",
        )
    in_r = RAssignment(assignment) if language == "r" else None
    suffix = ".Rmd" if in_r else ".ipynb"
    written = [SampleStudent(f"sample{number:04}") for number in range(1, students + 1)]
    paths = [folder / student.id / f"{assignment.exercise.id}{suffix}" for student in written]
    if strangers := [entry for entry in folder.glob("*") if not entry.name.startswith(("sample", "."))]:
        raise UserError(
            f"{folder} already holds {strangers[0].name}.",
            "Choose an empty folder, so that sample work is not mixed with real work.",
        )
    texts = {}
    for number, (student, path) in enumerate(zip(written, paths, strict=True), 1):
        student.forgot_id = mixed and assignment.salt is not None and number % 50 == 7
        typed_id = "" if student.forgot_id else student.id
        questions = assignment.questions(typed_id, language) if mixed else {}
        if in_r:
            prose = written_answers(assignment, student.id, questions) if mixed else {}
            texts[path] = answered_in_r(in_r, typed_id, _answers(student, questions), prose).encode()
            continue
        notebook = answered(assignment, typed_id, _answers(student, questions))
        if mixed:
            vary(assignment, notebook, student.id, questions)
        if cleared or not _is_saved(path, notebook):
            texts[path] = notebook_text(notebook).encode()
    _save(course, assignment.exercise.id, texts, run=not (cleared or in_r))
    return written


def _save(course: Course, exercise_id: str, texts: dict[Path, bytes], run: bool) -> None:
    with course.locked(), tempfile.TemporaryDirectory() as scratch:
        outputs = outputs_of(course, exercise_id, "sample", "Choose an empty folder.")
        outputs.require_replaceable(texts)
        drafts = {path: Path(scratch, f"{number}.ipynb") for number, path in enumerate(texts) if run}
        for path, draft in drafts.items():
            draft.write_bytes(texts[path])
        if drafts:
            run_and_save(list(drafts.values()))
        for path, text in texts.items():
            outputs.write(path, drafts[path].read_bytes() if run else text)


def answered(assignment: Assignment, typed_id: str, answers: dict[str, str]) -> Notebook:
    """The worked notebook, except that each name in `answers` gets that code for its value."""
    notebook = assignment.worked_notebook(typed_id)
    for slot, cell in zip(assignment.slots, notebook["cells"], strict=True):
        if slot.role == "written":
            cell["source"] = WRITTEN_ANSWER
        for name in slot.answers:
            if name in answers:
                cell["source"] += f"\n{name} = {answers[name]}"
    return notebook


def answered_in_r(in_r: RAssignment, typed_id: str, answers: dict[str, str], prose: dict[str, str]) -> str:
    """The worked R Markdown file, with those values for its `answers` and that `prose` for its written ones."""
    sources = {}
    for slot in in_r.slots:
        values = {name: answers[name].replace("None", "NA") for name in slot.answers if name in answers}
        lines = [
            f"{name} <- c({value})" if "," in value else f"{name} <- {value}"
            for name, value in values.items()
        ]
        sources[slot.id] = (
            prose.get(slot.id, WRITTEN_ANSWER) if slot.role == "written" else "\n".join([slot.source, *lines])
        )
    return in_r.worked_document(typed_id, sources)


def literal(value: Value, figures: int = 12) -> str:
    """A value as a student would type it."""
    return repr(value) if isinstance(value, str) else ", ".join(f"{end:.{figures}g}" for end in value)


def is_finite(value: Value) -> bool:
    return isinstance(value, str) or all(map(math.isfinite, value))


def _is_saved(path: Path, notebook: Notebook) -> bool:
    try:
        cells = json.loads(path.read_bytes())["cells"]
        is_same = [cell["source"] for cell in cells] == [cell["source"] for cell in notebook["cells"]]
        return is_same and bool(cells[-1]["outputs"])
    except (FileNotFoundError, ValueError, LookupError):
        return False


def _answers(student: SampleStudent, questions: dict[str, Question]) -> dict[str, str]:
    rng = random.Random(student.id)
    slip_rate = rng.betavariate(1.2, 4)
    answers = {}
    for name, question in questions.items():
        mistakes = [known for known in question.mistakes if is_finite(known.value)]
        if rng.random() > slip_rate:
            if rng.random() < 0.2 and question.kind != "row":
                answers[name] = literal(rng.choice(question.right).value, 3)
        elif mistakes and rng.random() < 0.85:
            # As in a real class, a few mistakes are common and the rest are rare.
            (known,) = rng.choices(mistakes, [1 / rank**2 for rank in range(1, len(mistakes) + 1)])
            answers[name], student.slips[name] = literal(known.value), known.name
        else:
            answers[name], student.slips[name] = rng.choice(["None", "-999"]), ""
    return answers
