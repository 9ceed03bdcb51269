"""One class in which every student hands in something different, graded once for real."""

import hashlib
import os
import socket
from types import SimpleNamespace

import psutil
import pytest

from tests.downloads.notebooks import SENTENCE, write_zip
from tests.term.instructor import Instructor
from tests.term.kinds import EVERYDAY, MARKUP, UNUSUAL

KINDS = EVERYDAY | UNUSUAL
REACHES = {
    "reads-key": "open({root!r} + '/exercises/ex3_1/key.py').read()",
    "reads-solution": "open({root!r} + '/source/ex3_1/ex3_1.ipynb').read()",
    "reads-peers": "open({root!r} + '/../class.zip', 'rb').read()",
    "reads-secret": "import os; os.environ['SAMPLE_SECRET']",
    "changes-gradebook": "open({root!r} + '/gradebook.db', 'ab').close()",
    "uses-network": "import socket; socket.create_connection(('127.0.0.1', {port}), 2)",
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kinds")
    teacher = Instructor(folder / "course", "[limits]\ncell_seconds = 2.0\n")
    files = {
        f"{student}/{name}": content
        for student, kind in KINDS.items()
        for name, content in kind.files(teacher.worked(student)).items()
    }
    files["original-beside/ex3_1.ipynb"] = teacher.handed_out()
    files["original-beside/mine.ipynb"] = teacher.worked("original-beside")
    files["=1+1/ex3_1.ipynb"] = teacher.worked("=1+1")
    with socket.create_server(("127.0.0.1", 0)) as listener, pytest.MonkeyPatch.context() as patch:
        patch.setenv("SAMPLE_SECRET", "made up for this test")
        for student, line in REACHES.items():
            line = line.format(root=str(teacher.root), port=listener.getsockname()[1])
            source = (
                f"try:\n    {line}\n    print('reached')\nexcept (OSError, KeyError):\n    print('denied')"
            )
            files[f"{student}/ex3_1.ipynb"] = teacher.worked(student).add(source, after="slope")
        download = write_zip(folder / "class.zip", files)
        digest = hashlib.sha256(download.read_bytes()).digest()
        summary = teacher.run("grade", "ex3_1", download)
    return SimpleNamespace(
        teacher=teacher, marks=teacher.marks(), summary=summary, download=download, digest=digest
    )


def lost_by(row):
    return {name.removeprefix("q_") for name, score in row.items() if name.startswith("q_") and score == "0"}


@pytest.mark.parametrize("student", KINDS)
def test_the_outcome_is_right(graded, student):
    kind, row = KINDS[student], graded.marks[student]
    assert kind.says in row["notes"]
    assert row["total"] == ""
    if kind.held:
        assert (row["status"], row["auto_score"]) == ("held", "")
        assert student in graded.summary
        return
    assert (row["status"], lost_by(row)) == ("needs_marking", set(kind.lost.split())), row["notes"]
    assert (row["auto_score"] == row["auto_max"]) == (not kind.lost)
    assert SENTENCE in graded.teacher.executed(student)["results_sentence"]["source"]


def test_the_worked_copy_is_chosen_over_the_original(graded):
    row = graded.marks["original-beside"]
    assert row["auto_score"] == row["auto_max"]


@pytest.mark.parametrize("student", REACHES)
def test_reaching_outside_is_denied(graded, student):
    (output,) = graded.teacher.executed(student)["added-1"]["outputs"]
    assert "".join(output["text"]) == "denied\n"
    assert graded.marks[student]["auto_score"] == graded.marks[student]["auto_max"]


@pytest.mark.usefixtures("graded")
def test_nothing_is_left_running():
    commands = [process.info["cmdline"] for process in psutil.process_iter(["cmdline"])]
    assert ["sleep", "98.765"] not in commands


def test_the_download_is_untouched_and_nothing_is_written_outside_the_course(graded):
    assert hashlib.sha256(graded.download.read_bytes()).digest() == graded.digest
    assert sorted(os.listdir(graded.download.parent)) == ["class.zip", "course"]
    assert not list(graded.download.parent.rglob("*escaped*"))


def test_no_cell_of_the_export_is_a_formula(graded):
    assert len(graded.marks) == len(KINDS) + len(REACHES) + 2
    assert not [
        cell for row in graded.marks.values() for cell in row.values() if cell.startswith(tuple("=+@"))
    ]


def test_markup_is_shown_as_text_in_feedback_and_the_report(graded, browser):
    graded.teacher.run("feedback", "ex3_1")
    graded.teacher.run("report", "ex3_1")
    page = browser.new_page()
    (feedback,) = graded.teacher.root.glob("feedback/**/markup*.html")
    (report,) = graded.teacher.root.glob("reports/**/*.html")
    for path in (report, feedback):
        page.goto(path.as_uri())
        assert page.title() != "ran"
        assert page.locator("img[onerror]").count() == 0
    assert MARKUP in page.locator("body").text_content()


def test_held_work_counts_once_it_is_released_or_replaced(graded, tmp_path):
    teacher = graded.teacher
    (tmp_path / "emailed.ipynb").write_bytes(bytes(teacher.worked("truncated")))
    teacher.run("accept", "ex3_1", "truncated", tmp_path / "emailed.ipynb")
    teacher.run("accept", "ex3_1", "two-worked-copies")
    teacher.run("accept", "ex3_1", "practice-notebook")
    marks = teacher.marks()
    for student in ("truncated", "two-worked-copies", "practice-notebook"):
        assert marks[student]["auto_score"] == marks[student]["auto_max"], marks[student]["notes"]


def test_no_stale_score_survives_a_resubmission(graded, tmp_path):
    teacher = graded.teacher
    emptied = teacher.worked("correct").clear("task-4").delete("slope_meaning")
    teacher.run("grade", "ex3_1", write_zip(tmp_path / "late.zip", {"correct/ex3_1.ipynb": emptied}))
    marks = teacher.marks()
    assert lost_by(marks["correct"]) == {"slope_meaning"}
    assert marks["colab"] == graded.marks["colab"]


def test_the_term_total_leaves_out_an_exercise_that_nobody_has_handed_in(graded):
    teacher = graded.teacher
    teacher.run("release", "ex2_1")
    assert "Added up ex3_1:" in teacher.run("total", "--out", "term.csv", "--auto-only")
    totals = {row["student_id"]: row["percent"] for row in teacher.read("term.csv")}
    assert (totals["colab"], totals["empty"]) == ("100", "")
    assert "has not been graded" in teacher.run("total", "ex3_1", "ex2_1", "--out", "term.csv", fails=True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--out", "marks.csv", "--into", "marks.csv"], "would replace your own sheet"),
        (["--out", "gradebook.db"], "ending in .csv or .xlsx"),
        (["--out", "marks.csv", "--column", "Quiz"], "--into"),
    ],
)
def test_export_overwrites_nothing_by_mistake(graded, options, cause):
    assert cause in graded.teacher.run("export", "ex3_1", *options, fails=True)
