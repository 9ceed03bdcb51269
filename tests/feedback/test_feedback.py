import html
import io
import json
import re
import zipfile
from dataclasses import replace

import nbformat
import pytest

from autograder.downloads.records import Upload
from autograder.errors import UserError
from autograder.feedback.page import feedback_page
from autograder.feedback.writing import write_feedback
from autograder.gradebook.results import Mark
from autograder.grading.setup import create_course
from autograder.people.sender import Sender
from tests.feedback.sample_class import (
    FOLLOWED,
    SWAPPED,
    WORDED,
    cell,
    notebook,
    png,
    results,
    student,
    without_marks,
)


def page_of(who, reveal=False, **options):
    return feedback_page(results(who, **options), who, reveal).whole


def words(page):
    return " ".join(html.unescape(re.sub("<[^>]+>", "", page.partition("<main")[2])).split())


@pytest.fixture
def course(tmp_path):
    return create_course(tmp_path / "course")


def test_a_page_has_the_mark_the_mistake_the_lesson_the_comments_and_the_work(tmp_path):
    who = student("s1", SWAPPED, notebook=notebook(tmp_path), comments={"task-1": "Tidy code."})
    who.marks["sentence"] = Mark(2, comment="Give the units.", by_hand=True)
    page = page_of(who)
    for said in (
        "4 out of 6",
        "slope = 0.43",
        "x and y swapped",
        "my_own_code",
        "Tidy code.",
        "Give the units.",
    ):
        assert said in words(page)
    assert 'href="https://book.example/book/ch3/simple-linear.html"' in page
    assert page.count(png()) == 1 and "<math>" in page
    assert all(f'id="{target}"' in page for target in re.findall('href="#([^"]+)"', page))


def test_right_values_wait_for_reveal_and_rubrics_and_tests_never_show(tmp_path):
    who = student("s1", SWAPPED, notebook=notebook(tmp_path), notes=("Same id as CLASSMATE.",))
    hidden, revealed = page_of(who), page_of(who, reveal=True)
    assert SWAPPED.expected not in hidden and SWAPPED.expected in revealed
    assert not re.search("RUBRIC|HIDDEN_TEST|SETUP_CODE|CLASSMATE", hidden + revealed)


def test_a_slip_is_shown_once_with_its_consequences():
    said = words(page_of(student("s1", SWAPPED, FOLLOWED)))
    assert "This slip also changed meaning." in said and "follows from your slip in slope" in said
    assert said.count("Mistake found") == 1


def test_a_choice_is_shown_in_its_own_words_and_the_right_one_waits_for_reveal():
    who = student("s1", meaning=WORDED)
    assert "It rises." in page_of(who) and "THE RIGHT WORDS" not in page_of(who)
    assert "THE RIGHT WORDS" in page_of(who, reveal=True)


def test_without_an_address_the_lesson_is_named():
    page = page_of(student("s1", SWAPPED), book_url="")
    assert "(chapter 3)" in words(page) and 'href="http' not in page


def test_unmarked_and_outdated_work_is_not_shown_as_a_zero():
    who = student("s1", manual=(None, 2))
    who.marks["sentence"] = Mark(0, comment="For the old answer.", by_hand=True, outdated=True)
    said = words(page_of(who))
    assert "3 out of 3 so far" in said and "3 points of the 6" in said
    assert said.count("Not marked yet") == 2 and "old answer" not in said


def test_a_penalty_and_an_override_are_explained():
    who = student("s1", SWAPPED, penalty=0.6, total=5.4)
    who.marks["slope"] = Mark(2, SWAPPED, by_hand=True)
    said = words(page_of(who))
    assert "5.4 out of 6" in said and "earned 6 points, and 0.6 came off" in said
    assert "Your marker set this mark" in said and "Not right" not in said


def test_a_held_student_sees_no_mark_and_no_classmate(tmp_path):
    said = words(page_of(without_marks("s1", "held", notebook=notebook(tmp_path))))
    assert "No mark yet" in said and not re.search("CLASSMATE|out of|my_own_code", said)


def test_pasted_pictures_appear_and_remote_ones_do_not(tmp_path):
    source = "![mine](attachment:my%20plot.png) ![theirs](https://pictures.example/x.png)"
    source += f" ![pasted](data:image/png;base64,{'A' * 100_000})"
    added = cell("added-1", source, attachments={"my plot.png": {"image/png": png()}})
    page = page_of(student("s1", notebook=notebook(tmp_path, added)))
    assert 'alt="mine"' in page and 'alt="pasted"' in page and "pictures.example" not in page


def test_a_lost_notebook_says_how_to_make_it_again(tmp_path):
    with pytest.raises(UserError, match="--rerun"):
        page_of(student("s1", notebook=tmp_path / "absent.ipynb"))


def test_old_pages_go_and_other_files_stay(course):
    folder = write_feedback(course, results(student("s1"), student("s2"))).folder
    (folder / "my notes.html").write_text("mine")
    written = write_feedback(course, results(student("s1"), student("../s3"), without_marks("s2", "missing")))
    assert set(written.pages) == {"s1", "../s3"}
    assert set(folder.iterdir()) == {*written.pages.values(), folder / "my notes.html"}


def packed(course, path, *uploads):
    students = [student(f"s{n}", upload=upload) for n, upload in enumerate(uploads)]
    written = write_feedback(course, results(*students), zip_to=path)
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}, written


def test_canvas_gets_its_own_names_back_on_files_that_open(course, tmp_path):
    names = ["a_LATE_40211_9900123_ex3_1-1.ipynb", "b_40212_9900124_work.zip", "c_40213_9900125_x.pdf"]
    uploads = [Upload(Sender("canvas", name[2:7]), name) for name in (*names, "d_40214_text.html")]
    files, written = packed(course, tmp_path / "back.zip", *uploads)
    assert list(files) == names[:2]
    assert [left.student_id for left in written.not_in_zip] == ["s2", "s3"]
    as_notebook = json.loads(files[names[0]])
    nbformat.validate(as_notebook)
    assert "6 out of 6" in words(as_notebook["cells"][0]["outputs"][0]["data"]["text/html"])
    assert zipfile.ZipFile(io.BytesIO(files[names[1]])).namelist() == ["ex3_1-feedback.html"]


@pytest.mark.parametrize(
    ("sender", "name"),
    [
        (("moodle", "Ana Rivera_5501_assignsubmission_file"), "Ana Rivera_5501_assignsubmission_file/"),
        (("moodle", "李 娜_5501_assignsubmission_file_a.ipynb"), "李 娜_5501_assignsubmission_file/"),
        (("moodle", "A_7 B_5501_assignsubmission_file_"), "A 7 B_5501_assignsubmission_file/"),
        (("folders", "s0"), "s0.html"),
    ],
)
def test_names_in_the_zip(course, tmp_path, sender, name):
    files, written = packed(course, tmp_path / "back.zip", Upload(Sender(sender[0], "5501"), sender[1]))
    name += "ex3_1-feedback.html" if name.endswith("/") else ""
    assert files == {name: written.pages["s0"].read_bytes()}


def test_the_zip_replaces_only_an_earlier_zip_of_feedback(course, tmp_path):
    packed(course, tmp_path / "back.zip", None, None)
    assert list(packed(course, tmp_path / "back.zip", None)[0]) == ["s0.html"]
    with zipfile.ZipFile(tmp_path / "submissions.zip", "w") as download:
        download.writestr("work.ipynb", "{}")
    with pytest.raises(UserError, match="not a file that this course wrote"):
        packed(course, tmp_path / "submissions.zip", None)
    assert zipfile.ZipFile(tmp_path / "submissions.zip").namelist() == ["work.ipynb"]


def test_a_failure_leaves_no_half_zip(course, tmp_path):
    broken = replace(student("s2"), notebook=tmp_path / "absent.ipynb")
    with pytest.raises(UserError):
        write_feedback(course, results(student("s1"), broken), zip_to=tmp_path / "back.zip")
    assert not list(tmp_path.glob("*back*"))
