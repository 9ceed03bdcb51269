import json

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.exercise.loading import shipped_exercises
from autograder.repair.reading import NotANotebook
from autograder.repair.repair import repair
from tests.downloads.notebooks import SENTENCE, Notebook, assignment, template, untouched, worked


def repaired(notebook, **options):
    result = repair(bytes(notebook), template(), **options)
    return Notebook(result.notebook), " ".join(result.notes + result.run_notes)


def sources(notebook):
    return [(cell["id"], cell["cell_type"], cell["source"]) for cell in notebook.cells]


def code_in(notebook):
    return "\n".join(cell["source"] for cell in notebook.cells if cell["cell_type"] == "code")


@pytest.mark.parametrize("exercise_id", shipped_exercises())
def test_clean_work_is_unchanged_and_is_recognised_without_its_metadata(exercise_id):
    clean = worked(of=assignment(exercise_id))
    result = repair(bytes(clean), template(exercise_id))
    assert (sources(Notebook(result.notebook)), result.notes, result.doubts) == (sources(clean), (), ())
    bare = repair(bytes(worked(of=assignment(exercise_id)).stripped()), template(exercise_id))
    assert bare.notebook == result.notebook


UNDONE_EXACTLY = {
    "colab": lambda n: n.from_colab(),
    "vs code": lambda n: n.from_vs_code(),
    "byte-order mark": lambda n: b"\xef\xbb\xbf" + bytes(n).replace(b"\n", b"\r\n"),
    "utf-16": lambda n: bytes(n).decode().encode("utf-16"),
}
UNDONE_AND_NOTED = {
    "version 3": lambda n: n.as_version_3(),
    "test deleted": lambda n: n.delete("slope", "ready", "text-1", "data", "setup"),
    "test copied": lambda n: n.paste(n["slope"], after="slope"),
    "blank answer cell copied": lambda n: n.paste(untouched()["task-1"], after="task-1"),
    "test emptied": lambda n: n.set("slope", "# check('slope')"),
    "answer as markdown": lambda n: n.turn("task-1", "markdown"),
    "answer as raw, no metadata": lambda n: n.turn("task-2", "raw").stripped(),
    "answer in backticks": lambda n: (
        n.prepend("task-2", "```python").append("task-2", "```").turn("task-2", "markdown")
    ),
    "data as markdown": lambda n: n.turn("data", "markdown"),
    "data edited": lambda n: n.set("data", n["data"]["source"].replace("n=150", "n=20")),
    "data read from a laptop": lambda n: n.set(
        "data", n["data"]["source"].replace("= simulate(rng)", "= load('C:/a.csv')")
    ),
    "set-up mangled": lambda n: n.set("setup", n["setup"]["source"].replace("eN", "xx")),
    "written as code": lambda n: n.turn("results_sentence", "code"),
    "written as a comment": lambda n: n.set("results_sentence", f"# {SENTENCE}").turn(
        "results_sentence", "code"
    ),
    "written in a new cell": lambda n: n.answer_elsewhere("results_sentence", after="results_sentence"),
    "written above its cell": lambda n: n.answer_elsewhere("results_sentence", after="text-8"),
    "written below the last cell": lambda n: n.answer_elsewhere("results_sentence", after="ready"),
    "written in the question": lambda n: n.clear("results_sentence").append("text-8", f"\n{SENTENCE}"),
    "written in a code cell": lambda n: n.answer_elsewhere("results_sentence", "results_sentence", "code"),
}


@pytest.mark.parametrize("case", UNDONE_EXACTLY | UNDONE_AND_NOTED)
def test_damage_is_undone(case):
    notebook, notes = repaired((UNDONE_EXACTLY | UNDONE_AND_NOTED)[case](worked()))
    assert sources(notebook) == sources(worked())
    assert notes or case in UNDONE_EXACTLY


def test_an_import_added_to_a_locked_cell_still_runs():
    notebook, notes = repaired(worked().prepend("given-1", "import scipy.stats as st"))
    assert notebook["given-1"]["source"] == worked()["given-1"]["source"]
    assert notebook.cells[notebook.ids.index("given-1") + 1]["source"] == "import scipy.stats as st"
    assert "given-1" in notes


def test_code_in_a_test_cell_keeps_its_side_of_the_test():
    notebook, _ = repaired(worked().set("slope", 'slope = f(\n  1,\n); check("slope")\nslope = 0'))
    at = notebook.ids.index("slope")
    assert [cell["source"] for cell in notebook.cells[at - 1 : at + 2]] == [
        "slope = f(\n  1,\n)",
        'check("slope")',
        "slope = 0",
    ]


def test_a_leftover_stub_does_not_wipe_out_the_answer_above_it():
    notebook, notes = repaired(worked().answer_elsewhere("task-4", after="text-7"))
    names = {}
    exec(notebook["added-1"]["source"] + "\n" + notebook["task-4"]["source"], names)
    assert names["slope_meaning"] == "b"
    assert "slope_meaning = ..." in notes


def test_an_attempt_that_the_student_switched_off_stays_off():
    notebook = worked().add('slope_meaning = "b"', after="text-7").set("task-4", 'slope_meaning = "a"')
    result, _ = repaired(notebook.turn("task-4", "raw").add('slope_meaning = "c"', "ready", "raw"))
    names = {}
    exec("\n".join(line for line in code_in(result).split("\n") if "slope_meaning =" in line), names)
    assert names["slope_meaning"] == "b"


def test_a_written_answer_far_from_its_question_reaches_the_marker():
    notebook, notes = repaired(worked().answer_elsewhere("results_sentence", after="task-1"))
    assert SENTENCE in notebook["results_sentence"]["source"]
    assert "elsewhere" in notes


def test_a_picture_pasted_into_a_written_answer_moves_with_it():
    notebook = worked().add("![](attachment:a.png)", "results_sentence", "markdown")
    notebook.cells[-2]["attachments"] = {"a.png": {"image/png": "AAAA", "text/html": "<b>"}}
    assert repaired(notebook)[0]["results_sentence"]["attachments"] == {"a.png": {"image/png": "AAAA"}}


def test_a_plot_drawn_in_a_new_cell_becomes_the_marked_cell():
    notebook, _ = repaired(worked().answer_elsewhere("fit_plot", after="fit_plot"))
    assert notebook["fit_plot"]["source"] == worked()["fit_plot"]["source"]


def test_the_data_cell_goes_back_above_the_answers():
    ids = repaired(worked().move("data", after="ready").move("student-id", after="task-2"))[0].ids
    assert ids.index("setup") < ids.index("student-id") < ids.index("data") < ids.index("task-1")


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (lambda n: n.set("student-id", "student_id = S042"), "S042"),
        (lambda n: n.set("student-id", "student_id = 00123"), "00123"),
        (lambda n: n.set("student-id", "student_id = “S042”"), "S042"),
        (lambda n: n.clear("student-id").prepend("task-1", 'student_id = "S042"'), "S042"),
        (lambda n: n.clear("student-id"), "fallback"),
        (lambda n: n, "S1"),
    ],
)
def test_the_id_cell_gives_the_id_that_was_meant(edit, expected):
    names = {}
    exec(repaired(edit(worked()), student_id="fallback")[0]["student-id"]["source"], names)
    assert names["student_id"] == expected


@pytest.mark.parametrize(
    ("line", "becomes", "doubted"),
    [
        ('plt.savefig("C:\\Users\\ana\\fit.png")', 'plt.savefig("fit.png")', False),
        ('plt.savefig("figures/fit.png")', 'plt.savefig("fit.png")', False),
        ("os.chdir('/Users/ana/Desktop')", 'os.chdir("./")', False),
        ('d = pd.read_csv(r"C:\\Users\\ana\\wcgs.csv")', 'd = pd.read_csv("wcgs.csv")', True),
        ('d = pd.read_csv("wcgs.csv")', 'd = pd.read_csv("wcgs.csv")', True),
        ('d.to_csv("a.csv"); print("mmHg/year")', 'd.to_csv("a.csv"); print("mmHg/year")', False),
        ("    drive.mount('/content/drive')", "    pass  # drive.mount('/content/drive')", False),
    ],
)
def test_lines_for_another_computer(line, becomes, doubted):
    result = repair(bytes(worked().append("task-4", line)), template())
    assert Notebook(result.notebook)["task-4"]["source"].split("\n")[-1] == becomes
    assert [line in doubt for doubt in result.doubts] == ([True] if doubted else [])


IDS = untouched().ids
WORK = [
    line for cell in worked().cells if cell["id"].startswith("task") for line in cell["source"].split("\n")
]
any_cell = st.sampled_from(IDS)
locked_cell = st.sampled_from([slot.id for slot in template().slots if slot.is_locked])
edits = st.one_of(
    st.tuples(st.just("delete"), locked_cell),
    st.tuples(st.just("turn"), any_cell, st.sampled_from(["code", "markdown", "raw"])),
    st.tuples(st.just("move"), any_cell, any_cell),
    st.tuples(st.just("copy"), any_cell, any_cell),
    st.tuples(st.just("add"), st.text(max_size=30), any_cell, st.sampled_from(["code", "markdown", "raw"])),
    st.tuples(st.just("set"), locked_cell, st.text(max_size=30)),
)


@settings(max_examples=120)
@given(st.lists(edits, max_size=8), st.sampled_from([None, "stripped", "from_colab", "from_vs_code"]))
def test_any_mix_of_edits_gives_the_released_cells_and_loses_no_work(steps, tool):
    notebook = worked()
    for action, *arguments in steps:
        named = [argument for argument in arguments if argument in IDS]
        if len(set(named) & set(notebook.ids)) == len(named):
            if action == "copy":
                notebook.paste(notebook[arguments[0]], after=arguments[1])
            else:
                getattr(notebook, action)(*arguments)
    result, _ = repaired(getattr(notebook, tool)() if tool else notebook)

    nbformat.validate(nbformat.from_dict(result.document))
    assert sorted(name for name in result.ids if not name.startswith("added-")) == sorted(IDS)
    for slot in template().slots:
        assert result[slot.id]["cell_type"] == slot.kind
        assert result[slot.id]["metadata"] == untouched()[slot.id]["metadata"]
        assert result[slot.id]["source"] == slot.source or not slot.is_locked
    assert set(WORK) <= set(code_in(result).split("\n"))
    assert any(SENTENCE in cell["source"] for cell in result.cells)


json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.text(max_size=8)
    | st.sampled_from(["code", "task-1", "\ud800"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["nbgrader", "grade_id", "id", "image/png", "clinreg"]), inner, max_size=3
        )
    ),
    max_leaves=6,
)
cell_keys = st.sampled_from(["cell_type", "source", "metadata", "id", "attachments"])


@given(st.lists(st.dictionaries(cell_keys, json_values) | json_values, min_size=1, max_size=4), json_values)
def test_cells_of_any_shape_give_a_valid_notebook(cells, metadata):
    result = repair(json.dumps({"cells": cells, "metadata": metadata}).encode(), template())
    nbformat.validate(nbformat.from_dict(result.notebook))
    assert set(IDS) <= set(Notebook(json.loads(bytes(Notebook(result.notebook)))).ids)


@given(st.integers(0, len(bytes(worked())) - 1))
def test_a_notebook_cut_anywhere_is_refused(length):
    with pytest.raises(NotANotebook, match=r"cut short|empty"):
        repair(bytes(worked())[:length], template())
