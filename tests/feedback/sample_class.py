"""Invented results, as the read model would give them."""

import base64
import io
import json
from dataclasses import replace

from PIL import Image

from autograder.gradebook.records import Question
from autograder.gradebook.results import Mark, Results, StudentResult
from autograder.judge.verdict import Verdict

QUESTIONS = (
    Question("slope", "number", "Slope of age", 2),
    Question("meaning", "choice", "What the slope means", 1),
    Question("fit_plot", "plot", "Fit plot", 1, rubric="RUBRIC: a rising line"),
    Question("sentence", "written", "Sentence", 2, rubric="RUBRIC: gives units"),
)
RIGHT = Verdict("right", 1, "Right.", given="0.612345", expected="0.612345")
SWAPPED = Verdict(
    "wrong", 0, "The outcome goes on the left.", "x and y swapped", "ch3/simple-linear", "0.43", "0.598765"
)
CHOSE_A = Verdict("wrong", 0, "Each person was measured once.", "chose a", "", '"a"', '"b"')
CHOSE_B = Verdict("right", 1, "Right.", given='"b"', expected='"b"')
FOLLOWED = replace(CHOSE_A, status="right", credit=1, mistake="", follows="slope", given_text="It rises.")
WORDED = replace(CHOSE_A, given_text="It rises.", expected_text="THE RIGHT WORDS")
ATTACK = "<script>document.title='hacked'</script><img src=x onerror=\"document.title='hacked'\">"


def unexplained(given, expected="0.555551"):
    return Verdict("wrong", 0, "Check each step.", given=given, expected=expected)


def png():
    file = io.BytesIO()
    Image.new("RGB", (40, 30), "teal").save(file, "png")
    return base64.b64encode(file.getvalue()).decode()


def shown(data):
    return {"output_type": "display_data", "data": data, "metadata": {}}


def cell(cell_id, source, *flags, outputs=None, **more):
    kind = {"cell_type": "markdown"} if outputs is None else {"cell_type": "code", "outputs": outputs}
    metadata = {"nbgrader": dict.fromkeys(flags, True)} if flags else {}
    return {"id": cell_id, "source": source, "metadata": metadata, **kind, **more}


def notebook(folder, *added, written="Pressure rose with age, $R^2 = 0.3$."):
    cells = [
        cell("setup", "SETUP_CODE", "locked", outputs=[]),
        cell("text-2", "## Task 1: Fit the line", "locked"),
        cell("task-1", "slope = my_own_code", "solution", outputs=[]),
        cell("slope", "HIDDEN_TEST", "grade", "locked", outputs=[shown({"text/plain": "HIDDEN_TEST"})]),
        cell("fit_plot", "plt.show()", "grade", "solution", outputs=[shown({"image/png": png()})]),
        cell("sentence", written, "grade", "solution"),
        *added,
    ]
    path = folder / "graded.ipynb"
    path.write_text(json.dumps({"cells": cells}))
    return path


def student(student_id, slope=RIGHT, meaning=CHOSE_B, manual=(1, 2), **changes):
    marks = {
        "slope": Mark(2 * slope.credit, slope),
        "meaning": Mark(meaning.credit, meaning),
        "fit_plot": Mark(manual[0], by_hand=manual[0] is not None),
        "sentence": Mark(manual[1], by_hand=manual[1] is not None),
    }
    automatic = 2 * slope.credit + meaning.credit
    status, total = ("needs_marking", None) if None in manual else ("graded", automatic + sum(manual))
    result = StudentResult(
        student_id, "Sample Student", status, marks=marks, auto_score=automatic, total=total
    )
    return replace(result, **changes)


def without_marks(student_id, status, **changes):
    reasons = ("In no group.", "Same id as CLASSMATE.")
    return replace(StudentResult(student_id, "", status, notes=reasons, holds=reasons), **changes)


def results(*students, book_url="https://book.example"):
    return Results("ex3_1", "Exercise 3.1", book_url, QUESTIONS, students)
