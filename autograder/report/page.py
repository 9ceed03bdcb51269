"""The class report."""

from pathlib import Path

from autograder.copying.evidence import Evidence, find_evidence
from autograder.course.folder import Course
from autograder.course.outputs import Say, outputs_of
from autograder.gradebook.missed import ItemResults, item_results
from autograder.gradebook.results import Results
from autograder.pages.saving import make_room
from autograder.pages.templating import load_template
from autograder.report.questions import common_mistakes, difficulties, unexplained_clusters
from autograder.report.rubrics import missed_items
from autograder.report.scores import score_distribution

OUTCOMES = {
    "right": "right",
    "partial": "partly right",
    "wrong": "wrong",
    "malformed": "in the wrong form",
    "missing": "unanswered",
    "waiting": "not marked yet",
}


def report_page(
    results: Results, has_roster: bool, items: ItemResults | None = None, copied: Evidence | None = None
) -> str:
    students = results.students
    return load_template("autograder.report", "report.html").render(
        results=results,
        has_roster=has_roster,
        scored=sum(bool(student.marks) for student in students),
        unmarked=[student for student in students if student.status == "needs_marking"],
        held=[student for student in students if student.status == "held"],
        missing=[student for student in students if student.status == "missing"],
        late=[student for student in students if student.late],
        own_data=any(student.typed_id for student in students),
        scores=score_distribution(results),
        difficulties=difficulties(results),
        mistakes=common_mistakes(results),
        clusters=unexplained_clusters(results),
        missed=missed_items(results, items or {}),
        copied=copied or Evidence(),
        outcomes=OUTCOMES,
    )


def write_report(course: Course, results: Results, say: Say = print) -> Path:
    path = course.root / "reports" / f"{results.exercise_id}.html"
    with course.locked():
        items = item_results(course, results.exercise_id)
        page = report_page(results, bool(course.settings.roster), items, find_evidence(course, results))
        outputs = outputs_of(course, results.exercise_id, "report")
        make_room(course, outputs, [path], say)
        outputs.write(path, page.encode())
    return path
