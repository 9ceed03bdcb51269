"""`clinreg grade` against stock `nbgrader autograde`, from a zip to stored marks, on the same notebooks.

The classes are made first, unless `python -m benchmarks.classes` has already made them.
"""

import json
import re
import shutil
import statistics
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from autograder.notebooks.assignment import NO_VERDICT
from benchmarks.classes import class_arguments, made_class
from benchmarks.timing import LOG, compile_bytecode, finish, print_header, print_row, seconds, start

CASES = {"saved": "Read from saved outputs", "cleared": "Notebooks run"}


def our_seconds(made: Path, exercise: str, students: int, case: str) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        course = shutil.copytree(made / "course", Path(scratch, "course"))
        took = seconds(course, "clinreg", "grade", exercise, made / f"{case}.zip")
        said = (course / LOG).read_text(encoding="utf-8")
    if not re.search(rf"{CASES[case]}: {students}\.", said):
        sys.exit(f"The {case} class of {exercise} was not graded as {case} work should be:\n{said[-2000:]}")
    return took


def stock_course(made: Path, exercise: str) -> Path:
    """A plain nbgrader course with the same assignment. Its test cells run the notebook's own checks."""
    folder = made / "stock"
    if not (folder / "release").exists():
        source = json.loads((made / "course" / "source" / exercise / f"{exercise}.ipynb").read_bytes())
        for cell in source["cells"]:
            cell["source"] = "".join(cell["source"]).replace(NO_VERDICT, "")
        (folder / "source" / exercise).mkdir(parents=True, exist_ok=True)
        (folder / "source" / exercise / f"{exercise}.ipynb").write_text(json.dumps(source), encoding="utf-8")
        config = 'c = get_config()\nc.CourseDirectory.course_id = "stock"\n'
        (folder / "nbgrader_config.py").write_text(config, encoding="utf-8")
        seconds(folder, "nbgrader", "generate_assignment", exercise)
    return folder


def stock_seconds(made: Path, exercise: str, students: int, timed: int, processes: int) -> float:
    """Each process grades `timed` students. The rest are added at the pace between its first and its last."""
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(made / "saved.zip") as archive:
        courses = [
            shutil.copytree(stock_course(made, exercise), Path(scratch, str(at))) for at in range(processes)
        ]
        for at, name in enumerate(archive.namelist()[: timed * processes]):
            target = courses[at % processes] / "submitted" / Path(name).parent / exercise / Path(name).name
            target.parent.mkdir(parents=True)
            target.write_bytes(archive.read(name))
        began = time.perf_counter()
        for process, course in [
            (start(course, "nbgrader", "autograde", exercise), course) for course in courses
        ]:
            finish(process, course)
        took = time.perf_counter() - began
        done = sorted(path.stat().st_mtime for path in courses[0].glob("autograded/*/*/*.ipynb"))
    return took + (done[-1] - done[0]) / (len(done) - 1) * (students / processes - len(done))


if __name__ == "__main__":
    parser = class_arguments(__doc__)
    parser.add_argument("--case", choices=list(CASES), action="append", help="by default, both")
    parser.add_argument("--baseline", type=int, default=6, help="how many students nbgrader really grades")
    parser.add_argument(
        "--processes", type=int, default=1, help="how many copies of nbgrader share the class"
    )
    parser.add_argument("--repeats", type=int, default=3, help="the saved case is the median of so many")
    chosen = parser.parse_args()
    if not 2 <= chosen.baseline <= chosen.students / chosen.processes:
        parser.error("--baseline must be at least 2, and at most the students of one process")
    cases = chosen.case or list(CASES)
    compile_bytecode()
    classes = {name: made_class(chosen.cache, name, chosen.students) for name in chosen.exercises}
    print_header("Exercise", "nbgrader", *(f"clinreg, outputs {case}" for case in cases))
    for name, made in classes.items():
        stock = stock_seconds(made, name, chosen.students, chosen.baseline, chosen.processes)
        ours = [
            statistics.median(
                our_seconds(made, name, chosen.students, case)
                for _ in range(chosen.repeats if case == "saved" else 1)
            )
            for case in cases
        ]
        print_row(name, f"{stock:.0f} s", *(f"{took:.1f} s ({stock / took:.0f}×)" for took in ours))
