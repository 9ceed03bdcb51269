"""Hands in each exercise's worked solution and untouched file by every route, through real R.

Usage: python -m tests.r.every_route [EXERCISE ...]
This takes about two minutes, so the tests try every route on one exercise, and one route on every exercise.
"""

import sys
import tempfile
from pathlib import Path

import nbformat

from autograder.exercise.loading import shipped_exercises
from autograder.record.outputs import is_picture
from autograder.run.runner import Runner
from tests.r.grading_r import grade, in_r, submit
from tests.r.students_r import Knitter, as_quarto, r_kernel


def faults(exercise_id, name, content, runner, is_worked):
    must_run = not name.endswith((".html", ".ipynb"))
    if must_run != bool(submit(exercise_id, content, name).why_run):
        return ["it is not read or run as it should be"]
    graded = grade(exercise_id, content, runner if must_run else None, name=name)
    if not is_worked:
        return [answer for answer, verdict in graded.judged.verdicts.items() if verdict.status != "missing"]
    poor_plots = [
        plot
        for plot, findings in graded.judged.findings.items()
        if not (all(it.passed for it in findings.values()) and any(map(is_picture, graded.cell(plot)[1])))
    ]
    return [*graded.lost, *graded.errors, *poor_plots]


def main(exercise_ids, folder):
    knitter, failed = Knitter(), False
    with knitter.process, Runner(language="r") as runner, r_kernel(folder) as in_kernel:
        for exercise_id in exercise_ids:
            worked, untouched = in_r(exercise_id).worked_document("s1"), in_r(exercise_id).student_document()
            for kind, text in {"worked": worked, "untouched": untouched}.items():
                source = folder / "work.Rmd"
                source.write_text(text, encoding="utf-8")
                files = {"a.Rmd": text, "a.qmd": as_quarto(text), "a.R": knitter.purl(source)}
                files |= {"a.html": knitter.knit(source), "a.ipynb": nbformat.writes(in_kernel(text))}
                found = {it: faults(exercise_id, it, files[it], runner, text is worked) for it in files}
                print(exercise_id, kind, {it: found[it] or "ok" for it in found}, flush=True)
                failed = failed or any(found.values())
    return failed


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(sys.argv[1:] or list(shipped_exercises()), Path(scratch)))
