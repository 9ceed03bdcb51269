"""Every course command, on classes of several sizes, and on a whole term.

Usage: python -m benchmarks.commands [EXERCISE] [--students N ...] [--cache DIR]
The sample class is made once and kept in the cache. A smaller class is the start of a larger one.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from autograder.content import content_root
from benchmarks.classes import sample_class
from benchmarks.platforms import TABLES, edit_roster, write_platform_files
from benchmarks.term import fill_term, marks_file
from benchmarks.timing import (
    PROGRAMS,
    compile_bytecode,
    print_header,
    print_row,
    seconds,
    seconds_and_megabytes,
)

FIRST = "sample0001"
EXERCISES_IN_TERM = 17


def seconds_to_serve(course: Path, *exercise: str) -> float:
    began = time.perf_counter()
    command = [str(PROGRAMS / "clinreg"), "mark", *exercise, "--no-browser"]
    with subprocess.Popen(command, cwd=course, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        if not (server.stdout and server.stdout.readline()):
            sys.exit("clinreg mark did not start.")
        took = time.perf_counter() - began
        server.terminate()
    return took


def kept_class(cache: Path, exercise: str, students: int) -> Path:
    """A folder with an ungraded `course`, and at least so many `students` in its `files`."""
    for folder in sorted(cache.glob(f"{exercise}-*-sample")):
        if (folder / "complete").exists() and len(list(folder.glob("files/*"))) >= students:
            return folder
    folder = sample_class(cache / f"{exercise}-{students}-sample", exercise, students).parent
    (folder / "complete").touch()
    return folder


def time_the_start(scratch: Path, exercise: str) -> dict[str, float]:
    """The commands that take the same time for any class."""
    course = scratch / "course"
    return {
        "--help": seconds(scratch, "clinreg", "--help"),
        "init": seconds(scratch, "clinreg", "init", course),
        "release": seconds(course, "clinreg", "release", exercise),
        "new": seconds(course, "clinreg", "new", "mine"),
        "sample --students 20": seconds(course, "clinreg", "sample", exercise, "../class", "--students", 20),
        "audit --students 20": seconds(course, "clinreg", "audit", exercise, "--students", 20),
    }


def time_a_term(scratch: Path, kept: Path, exercise: str, students: int) -> dict[str, str]:
    """The commands after `report` run in a course with a whole term of marks."""
    course = shutil.copytree(kept / "course", scratch / "course")
    notebooks = sorted(kept.glob("files/*/*.ipynb"))[:students]
    write_platform_files(notebooks, exercise, scratch)
    (course / "course.toml").write_text('roster = "../roster.csv"\n', encoding="utf-8")
    took, memory = seconds_and_megabytes(course, "clinreg", "grade", exercise, "../download.zip")
    row = {"`grade`": f"{took:.1f} s, {memory:.0f} MB"}
    row["`mark`, until it serves"] = f"{seconds_to_serve(course, exercise):.1f} s"

    def run(name: str, *arguments: object) -> None:
        row[name] = f"{seconds(course, 'clinreg', *arguments):.1f} s"

    run("`grade`, with nothing changed", "grade", exercise, "../download.zip")
    run("`feedback --zip`", "feedback", exercise, "--zip", "feedback.zip")
    run("`report`", "report", exercise)
    run("`mark --pack`, for two markers", "mark", exercise, "--pack", "../packs", "--markers", "a,b")
    run(
        "`mark --merge`, of every answer",
        "mark",
        exercise,
        "--merge",
        *map(marks_file, (scratch / "packs").glob("*.html")),
    )
    fill_term(course, exercise, EXERCISES_IN_TERM)
    run(f"`total` of {EXERCISES_IN_TERM} exercises", "total", "--out", "term.csv")
    row["`mark`, with no exercise named"] = f"{seconds_to_serve(course):.1f} s"
    run("`export`", "export", exercise, "--out", "marks.csv")
    for platform in list(TABLES)[1:]:
        run(
            f"`export --into`, {platform}",
            "export",
            exercise,
            "--into",
            f"../{platform}.csv",
            "--out",
            "up.csv",
        )
    run("`dismiss`", "dismiss", exercise, FIRST)
    run("`accept`", "accept", exercise, FIRST)
    corrected = scratch / "corrected.ipynb"
    corrected.write_bytes(notebooks[0].read_bytes() + b"\n")
    run("`accept` with a file", "accept", exercise, FIRST, corrected)
    run("`who`", "who")
    run("`who SENDER STUDENT`", "who", f"moodle:{exercise}:5000", FIRST)
    run("`who --sheet`", "who", "--sheet", "../Moodle.csv")
    edit_roster(scratch / "roster.csv")
    run("`total`, just after every id on the roster has changed", "total", "--out", "term.csv")
    run("`release`, again", "release", exercise)
    run(f"`init --from`, with {EXERCISES_IN_TERM} exercises", "init", "../next", "--from", ".")
    return row


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exercise", nargs="?", default="ex3_1")
    parser.add_argument("--students", type=int, nargs="+", default=[1, 200, 2000])
    parser.add_argument("--cache", type=Path, default=content_root() / "_build" / "classes")
    chosen = parser.parse_args()
    compile_bytecode()
    made = kept_class(chosen.cache.resolve(), chosen.exercise, max(chosen.students))
    with tempfile.TemporaryDirectory() as folder:
        print_header("Command", "Time")
        for name, took in time_the_start(Path(folder), chosen.exercise).items():
            print_row(f"`{name}`", f"{took:.2f} s")
    columns = {}
    for size in chosen.students:
        with tempfile.TemporaryDirectory() as folder:
            columns[str(size)] = time_a_term(Path(folder), made, chosen.exercise, size)
    print()
    print_header(f"{chosen.exercise}, students", *columns)
    for command in next(iter(columns.values())):
        print_row(command, *(column[command] for column in columns.values()))
