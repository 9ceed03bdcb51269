import itertools
import json
from collections import Counter

import pytest
from bs4 import BeautifulSoup

from autograder.desk.packs import shares
from tests.desk.marker import WRITTEN, clinreg, reweight
from tests.grading.helper import EXERCISE, results


@pytest.fixture
def send_back(ana, tmp_path):
    """Writes a marker's file, for answers as they stood when the test began."""
    clock = itertools.count(10)

    def write(marker, **marks):
        at = f"2030-01-01T00:00:{next(clock)}"
        changes = [ana.change(student, **news) | {"at": at} for student, news in marks.items()]
        content = {"format": 1, "desk": ana.listing["id"], "exercise": EXERCISE, "marker": marker}
        path = tmp_path / f"{marker} {at[-2:]}.json"
        path.write_text(json.dumps(content | {"changes": changes}), encoding="utf-8-sig")
        return path

    return write


def merge(*files, status=0):
    return clinreg("mark", EXERCISE, "--merge", *files, status=status)


def mark(course, student):
    found = results(course)[student].marks[WRITTEN]
    return "undecided" if found.outdated else found.score


def test_shares_are_even_and_overlap_between_every_pair():
    dealt = shares([str(number) for number in range(200)], ["a", "b", "c"], 10)
    assert Counter(Counter(itertools.chain(*dealt.values())).values()) == {1: 180, 2: 20}
    assert {len(codes) for codes in dealt.values()} <= {72, 73, 74}
    assert all(set(one) & set(other) for one, other in itertools.combinations(dealt.values(), 2))


def test_packs_hold_what_is_left_to_mark_and_no_name(ana, tmp_path):
    ana.give("s4002", ticks=[])
    output = clinreg("mark", EXERCISE, "--pack", tmp_path / "out", "--markers", "bea, cai")
    assert "Held work is in no pack (1)" in output
    pages = [BeautifulSoup(path.read_bytes(), "html.parser") for path in sorted(tmp_path.glob("out/*"))]
    packs = [json.loads(page.find(id="start").string)["pack"] for page in pages]
    answers = [name for pack in packs for name in pack["answers"]]
    assert len(set(answers)) == len(answers) == 9 and f"{WRITTEN}/{ana.codes['s4002']}" not in answers
    for pack in packs:
        for answer in pack["answers"].values():
            del answer["pictures"]
    assert not [word for word in ("s400", "rivera") if word in json.dumps(packs).lower()]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--pack", "out"], "No marker is named"),
        (["--pack", "out", "--markers", "../a"], "cannot be part of a file's name"),
        (["--pack", "out", "--markers", "a,A"], "the same name"),
        (["--pack", "out", "--markers", "a", "--overlap", "10"], "at least two markers"),
        (["--pack", ".", "--markers", "notes"], "not a file that this course wrote"),
        (["--markers", "a"], "Packs need"),
        (["--merge"], "Merging needs"),
        (["--merge", "ex3_1-notes.html"], "holds no marks"),
        (["--merge", "roster.csv"], "is not a file of marks"),
    ],
)
def test_slips_on_the_command_line_get_a_plain_message(course, arguments, message):
    (course.root / "ex3_1-notes.html").write_text("<p>My notes", encoding="utf-8")
    assert message in clinreg("mark", EXERCISE, *arguments, status=1)


def test_a_conflict_withholds_the_total_until_a_person_decides(ana, course, send_back):
    one, both, other = {"ticks": ["1"]}, {"ticks": ["1", "2"]}, {"ticks": ["2"]}
    bea = send_back("bea", s4001=one | {"comment": "Units?"}, s4002=one, s4003=one, s4004=both)
    cai = send_back("cai", s4001=one | {"comment": "Cause?", "flagged": True}, s4002=both, s4003=other)
    output = merge(bea, cai)
    assert [mark(course, f"s400{number}") for number in (1, 2, 3, 4)] == [1, "undecided", "undecided", 2]
    assert "cai gave 2 (items 1, 2), but bea gave 1 (item 1)" in output
    assert "bea and cai gave the same mark to 2 of 3. On average, cai gave 0.33 points more." in output
    agreed = ana.reload().row("s4001")["mark"]
    assert (agreed["comment"], agreed["flagged"]) == ("Units?\n\nCause?", True)
    assert [sent["marker"] for sent in ana.row("s4002")["returned"]] == ["bea", "cai"]

    history = [
        (event["marker"], event["score"], event["how"]) for event in ana.result("s4002")[WRITTEN]["history"]
    ]
    assert history == [("bea", 1, "merged"), ("", 1, "in conflict: cai gave 2 (items 1, 2)")]

    ana.give("s4002", ticks=None, typed=1.5)
    assert "cai: 3 merged before" in merge(cai, bea)
    assert mark(course, "s4002") == 1.5


def test_a_marker_may_correct_or_withdraw_a_mark_and_an_older_file_undoes_nothing(course, send_back):
    first = send_back("bea", s4001={"ticks": ["1"]}, s4002={"ticks": ["1"]}, s4003={"ticks": ["1"]})
    other = send_back("cai", s4003={"ticks": []})
    second = send_back("bea", s4001={"ticks": []}, s4002={}, s4003={"ticks": []})
    merge(first, other, second)
    assert "3 older than" in merge(first)
    assert [mark(course, student) for student in ("s4001", "s4002", "s4003")] == [0, None, 0]


def test_changes_since_the_pack_was_made_are_reported(ana, ben, course, send_back, resubmit):
    file = send_back(
        "bea", s4001={"ticks": ["1"]}, s4002={"ticks": []}, s4003={"typed": 1.5}, s4004={"typed": 9.0}
    )
    resubmit("s4001", "Another answer.")
    ben.give("s4002", ticks=["1"])
    reweight(course, 4)
    output = merge(file)
    assert [mark(course, f"s400{number}") for number in (1, 2, 3, 4)] == [None, "undecided", 3, None]
    for words in ("has changed since bea marked it", "the gradebook has 2", "present ones", "is impossible"):
        assert words in output
    assert ana.reload().row("s4001")["returned"][0]["forEarlier"]


def test_a_file_from_another_course_stops_the_whole_merge(course, send_back):
    good, foreign = send_back("bea", s4001={"ticks": []}), send_back("cai")
    foreign.write_text(json.dumps(json.loads(foreign.read_bytes()) | {"desk": "other"}), encoding="utf-8")
    assert "holds marks for another course" in merge(good, foreign, status=1)
    assert mark(course, "s4001") is None
