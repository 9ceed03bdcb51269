"""Every shipped exercise, through real confined runs of its notebook."""

import base64
import json
import re
import zlib
from pathlib import Path

import nbformat
import pytest

from autograder.answers import encode
from autograder.authoring.sample import answered, is_finite, literal
from autograder.content import content_root
from autograder.exercise.loading import load_exercise, shipped_exercises
from autograder.grading.python_work import shown_by_run
from autograder.judge.work import judge_work
from autograder.notebooks.assignment import Assignment
from autograder.notebooks.layout import notebook_text
from autograder.notebooks.practice import practice_notebook
from autograder.repair.code import STUB_LINE
from autograder.run.job import Job

STUDENT = "s1234"
FINGERPRINTS = json.loads(Path(__file__).with_name("data_fingerprints.json").read_text())


@pytest.fixture(scope="module", params=shipped_exercises())
def assignment(request):
    return Assignment(load_exercise(shipped_exercises()[request.param]), "a salt")


def verdicts(runner, assignment, notebooks):
    jobs = [
        Job(str(at), [assignment.code_to_run(cell) for cell in notebook["cells"]], assignment.watched)
        for at, notebook in enumerate(notebooks)
    ]
    runs = sorted(runner.run(jobs), key=lambda run: int(run.key))
    judged = []
    for notebook, run in zip(notebooks, runs, strict=True):
        shown = shown_by_run(assignment, notebook["cells"], run)
        judged.append(assignment.judge(notebook["cells"], shown.record, shown.codes).verdicts)
    return judged


def typed_in(assignment, values):
    """A student who worked elsewhere and typed the numbers into the untouched notebook."""
    notebook = assignment.student_notebook()
    for slot, cell in zip(assignment.slots, notebook["cells"], strict=True):
        if slot.role == "id":
            cell["source"] = f'student_id = " {STUDENT.upper()} "'
        cell["source"] += "".join(f"\n{name} = {values[name]}" for name in slot.answers if name in values)
    return notebook


def test_the_worked_solution_earns_every_mark_and_the_untouched_notebook_none(warm_runner, assignment):
    worked, untouched = verdicts(
        warm_runner, assignment, [answered(assignment, STUDENT, {}), assignment.student_notebook()]
    )
    assert worked.keys() == assignment.exercise.practice_questions.keys()
    assert {verdict.status for verdict in worked.values()} == {"right"}
    assert {verdict.status for verdict in untouched.values()} == {"missing"}


def test_typed_numbers_pass_when_rounded(warm_runner, assignment):
    typed = {
        name: literal(question.right[0].value, 12 if question.kind == "row" else 3)
        for name, question in assignment.questions(STUDENT).items()
    }
    (found,) = verdicts(warm_runner, assignment, [typed_in(assignment, typed)])
    assert {verdict.status for verdict in found.values()} == {"right"}


def test_each_known_mistake_in_otherwise_right_work_loses_its_marks_and_is_named(assignment):
    questions = assignment.questions(STUDENT)
    right = {name: [encode(question.right[0].value)] for name, question in questions.items()}
    tried = named = 0
    for name, question in questions.items():
        for known in {known.name: known for known in question.mistakes if is_finite(known.value)}.values():
            found = judge_work(questions, right | {name: [encode(known.value)]})
            assert {other for other, verdict in found.items() if verdict.credit < 1} <= {name}
            tried, named = tried + 1, named + (found[name].mistake == known.name)
    # A mistake can equal the right value or another mistake by chance. The audit measures how often.
    assert named >= 0.9 * tried > 0


def test_every_blank_is_explained_by_its_prompt_or_in_its_cell(assignment):
    prompt = ""
    for slot, cell in zip(assignment.slots, assignment.student_notebook()["cells"], strict=True):
        if slot.role == "text":
            prompt = " ".join(re.findall(r"`[^`]*`", slot.source))
        elif slot.role in ("task", "plot"):
            explained = set(re.findall(r"\w+", prompt + STUB_LINE.sub("", cell["source"])))
            assert set(STUB_LINE.findall(cell["source"])) <= explained, slot.id


def test_data_already_handed_out_never_change(assignment):
    assert assignment.data_fingerprint() == FINGERPRINTS[assignment.exercise.id]


def unpacked(text):
    """Words and numbers apart, since the packing and the last digits depend on the libraries' versions."""
    notebook = nbformat.reads(text, 4)
    setup = next(cell for cell in notebook.cells if cell.id == "setup")
    before, packed, after = setup.source.split('"""')
    setup.source = before + zlib.decompress(base64.b64decode(packed)).decode() + after
    parts = re.split(r"(\d+\.\d+(?:e-?\d+)?)", json.dumps(notebook))
    return parts[::2], list(map(float, parts[1::2]))


def test_the_notebooks_are_valid_and_the_practice_one_is_not_stale(assignment):
    practice = practice_notebook(assignment.exercise)
    for notebook in (practice, assignment.source_notebook(), assignment.student_notebook()):
        nbformat.validate(notebook)
    kept = content_root() / "exercises" / f"{assignment.exercise.id}.ipynb"
    old_words, old_numbers = unpacked(kept.read_text(encoding="utf-8"))
    words, numbers = unpacked(notebook_text(practice))
    is_fresh = old_words == words and old_numbers == pytest.approx(numbers, rel=1e-6)
    assert is_fresh, "Run: make exercises"
