"""Turns a course with one graded exercise into a whole marked term, in a fraction of the time that grading takes."""

import json
from dataclasses import replace
from pathlib import Path

from autograder.course.folder import Course
from autograder.course.release import marking_basis, put_in_force, rules_in_force
from autograder.downloads.attempts import Attempt
from autograder.exercise.loading import copy_exercise
from autograder.gradebook.attempts import read_attempts, save_attempts
from autograder.gradebook.crediting import HandedIn
from autograder.gradebook.database import connect, transaction
from autograder.gradebook.history import now
from autograder.gradebook.ledger import Ledger
from autograder.gradebook.people import read_directory, save_directory
from autograder.gradebook.reconciling import reconcile_all
from autograder.grading.setup import release
from autograder.people.groups import Groups


def fill_term(root: Path, exercise: str, exercises: int) -> None:
    """Each copy of the exercise gets the same attempts and outcomes. Every plot and written answer gets a mark."""
    course, copies = Course(root), [f"{exercise}_copy{number}" for number in range(1, exercises)]
    for copy in copies:
        copy_exercise(course.exercises / exercise, course.exercises / copy)
        release(course, copy)
        put_in_force(course, copy, rules_in_force(course, exercise))
    with connect(course) as connection, transaction(connection):
        connection.execute("PRAGMA cache_size = -500000")
        first, directory = Ledger(connection, exercise), read_directory(course, connection)
        originals = read_attempts(first).values()
        outcomes = {work.attempt: work.outcome for work in first.works().values()}
        for copy in copies:
            attempts = [_sent_for(copy, attempt) for attempt in originals]
            save_attempts(Ledger(connection, copy), attempts)
            directory.meet(copy, HandedIn(copy, attempts, [], Groups()).sightings())
        save_directory(connection, directory)
        ledgers = [Ledger(connection, copy) for copy in copies]
        reconcile_all(course, ledgers, has_news=True)
        for ledger in ledgers:
            basis, questions = marking_basis(course, ledger.exercise_id), ledger.questions()
            for work in ledger.works().values():
                if outcome := outcomes.get(work.attempt):
                    ledger.save_outcome(work, outcome.changed(stamp=work.stamp(basis)), questions)
        connection.execute(
            "UPDATE grade SET manual_score = 0.5, needs_manual_grade = 0"
            " WHERE coalesce(auto_score, manual_score) IS NULL"
        )


def marks_file(pack: Path) -> Path:
    """What a marker sends back, after ticking the first item of every answer in their pack."""
    start = pack.read_bytes().partition(b'id="start">')[2].partition(b"</script>")[0]
    listing = json.loads(start)["pack"]["listing"]
    changes = [
        {"question": question["name"], "basis": question["basis"], "points": question["points"]}
        | {"code": row["code"], "version": row["version"], "at": now()}
        | {"before": row["mark"], "after": row["mark"] | {"ticks": [question["items"][0]["id"]]}}
        for question in listing["questions"]
        for row in question["rows"]
    ]
    about = {"format": 1, "desk": listing["id"], "exercise": listing["exercise"], "marker": listing["marker"]}
    pack.with_suffix(".json").write_text(json.dumps(about | {"changes": changes}), encoding="utf-8")
    return pack.with_suffix(".json")


def _sent_for(exercise: str, attempt: Attempt) -> Attempt:
    return replace(attempt, upload=attempt.upload.changed(sender=attempt.upload.sender.within(exercise)))
