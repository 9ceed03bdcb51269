"""Each way of handing in R work, with what students really do to the file."""

import base64
import json
import re
from dataclasses import replace

import nbformat
import pytest

from autograder.exercise import solution_regions
from autograder.exercise.blocks import Code
from autograder.limits import DEFAULT_LIMITS
from autograder.notebooks.assignment import Assignment
from autograder.r.document import RAssignment, practice_document
from autograder.r.inline import Values, as_typed
from autograder.r.parts import Part
from autograder.r.reading import read_r_file
from autograder.record.outputs import is_picture
from autograder.repair.reading import NotANotebook
from tests.r.grading_r import assignment, grade, in_r, submit
from tests.r.students_r import as_quarto, r_kernel

WORKED = (
    in_r("ex3_1")
    .worked_document("s1")
    .replace("YOUR ANSWER HERE\n", "Pressure rose by `r round(10 * 0.6)` mmHg, é.\n")
)
PROMPT_END = "pressure well.\n"


def edited(*changes, document=WORKED):
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in document
        document = document.replace(old, new, 1)
    return document


def practice():
    return edited(
        *("\nmodel <- NA", "\nmodel <- lm(sbp ~ age + bmi, data)"),
        *("age_unadjusted <- NA", "age_unadjusted <- coef(lm(sbp ~ age, data))[2]"),
        *("bmi_unadjusted <- NA", "bmi_unadjustd <- 1"),
        *("age_adjusted <- NA", "age_adjusted <- coef(model)[2]"),
        *("bmi_adjusted <- NA", "bmi_adjusted <- coef(model)[3]"),
        *("age_adjusted_ci <- NA", "age_adjusted_ci <- confint(model)"),
        *("role_of_age <- NA", "hint('role_of_age')"),
        document=practice_document(assignment("ex3_2").exercise),
    )


@pytest.fixture(scope="module")
def knitted(knitter, tmp_path_factory):
    folder = tmp_path_factory.mktemp("knitted")
    base_plot = "plot(sbp ~ age, data)\nabline(model)\nfit_plot <- NA\nunused <- ggplot("
    documents = {
        "worked": WORKED,
        "careless": edited(
            "model <- lm",
            "setwd('C:/nowhere')\nrm(slope)\nmodel <- lm",
            "\nfit_plot\n",
            "\n",
            "ready()\n",
            "slope <- 'reused'\n",
        ),
        "base": edited("fit_plot <- ggplot(", base_plot, "{r fit_plot}", "{r fit_plot, dev='svg'}"),
        "untouched": in_r("ex3_1").student_document(),
        "practice": practice(),
    }
    for name, text in documents.items():
        (folder / f"{name}.Rmd").write_text(text, encoding="utf-8")
    pages = {f"{name}.html": knitter.knit(folder / f"{name}.Rmd") for name in documents}
    return pages | {"worked.R": knitter.purl(folder / "worked.Rmd")}


@pytest.mark.parametrize("name", ["worked", "careless", "base"])
def test_a_knitted_page_is_graded_with_no_run(knitted, name):
    graded = grade("ex3_1", knitted[f"{name}.html"])
    assert (graded.judged.typed_id, graded.lost) == ("s1", {})
    assert graded.cell("results_sentence")[0] == "Pressure rose by 6 mmHg, é."
    assert sum(map(is_picture, graded.cell("fit_plot")[1])) == 1
    assert {finding.passed for finding in graded.judged.findings["fit_plot"].values()} == {
        None if name == "base" else True
    }
    nbformat.validate(graded.submission.notebook)
    assert "memDecompress" not in json.dumps(graded.submission.notebook)


def test_the_page_says_truly_whether_it_is_ready(knitted):
    assert "✓ Ready to hand in" in knitted["worked.html"] and "✓ Ready to hand in" in knitted["base.html"]
    left = knitted["untouched.html"].rpartition("Not ready to hand in")[2]
    assert all(
        text in left for text in ("Type your student id", "slope: not answered", "still says YOUR ANSWER")
    )
    assert len(grade("ex3_1", knitted["untouched.html"]).lost) == len(
        assignment("ex3_1").exercise.practice_questions
    )


def test_practice_checks_give_the_judges_verdicts(knitted):
    page = " ".join(knitted["practice.html"].split())
    assert "✓ age_unadjusted: right" in page
    assert "You have a value called bmi_unadjustd" in page
    assert re.search("✗ age_adjusted: not right yet [^✗]*sex", page)
    assert "same slip as age_adjusted" in page
    assert "age_adjusted_ci: not in the form asked for" in page
    assert "Hint 1 of 2 There is an arrow" in page and "1 of 9 done" in page
    assert "data-clinreg" not in page


def test_a_page_for_other_data_is_not_believed(knitted):
    page = knitted["worked.html"]
    assert "another id" in submit("ex3_1", page, data_id="s2").why_run
    packed = re.search('data-clinreg-record="(.*?)"', page)[1]
    other_course = json.loads(base64.b64decode(packed)) | {"release": "0" * 12}
    assert submit(
        "ex3_1", page.replace(packed, base64.b64encode(json.dumps(other_course).encode()).decode())
    ).why_run


@pytest.mark.parametrize("marker", ['data-clinreg-knitted="', "<span hidden"])
def test_a_page_that_is_cut_short_is_refused_with_the_remedy(knitted, marker):
    page = knitted["worked.html"]
    with pytest.raises(NotANotebook) as refusal:
        submit("ex3_1", page[: page.index(marker) + 100], name="work.html")
    assert "knit" in refusal.value.next_step


def test_a_script_made_from_the_file_is_graded(knitted, r_runner):
    graded = grade("ex3_1", knitted["worked.R"], r_runner, name="worked.R")
    assert (graded.lost, graded.errors) == ({}, [])
    assert graded.cell("results_sentence")[0] == "Pressure rose by 6 mmHg, é."


def test_a_notebook_with_an_r_kernel_is_graded_with_no_run(rscript, tmp_path):
    (tmp_path / "ex3_1.Rmd").write_text(in_r("ex3_1").student_document(), encoding="utf-8")
    with r_kernel(tmp_path) as run:
        notebook = run(edited("`r round(10 * 0.6)`", "6", "model <- lm", "  é <- 1  \n\n  # é\nmodel <- lm"))

    graded = grade("ex3_1", nbformat.writes(notebook))
    assert graded.lost == {} and all(
        finding.passed for finding in graded.judged.findings["fit_plot"].values()
    )
    assert graded.cell("results_sentence")[0] == "Pressure rose by 6 mmHg, é."
    assert any(map(is_picture, graded.cell("fit_plot")[1]))
    changed = nbformat.writes(notebook).replace("$r.squared", "$adj.r.squared")
    assert "changed after it was run" in submit("ex3_1", changed).why_run
    notebook.cells.append(nbformat.v4.new_code_cell("slope <- 1", execution_count=99))
    assert "after the last check" in submit("ex3_1", nbformat.writes(notebook)).why_run


HABITS = "setwd('C:/Users/ana')\nView(data)\ninstall.packages('ggplot2')\n?lm\nq()\nmodel <- lm"
UNLABELLED = re.sub(r"\{r (?!packed|setup)[\w-]+\}", "{r}", WORKED)


@pytest.mark.parametrize(
    "document",
    [
        "\ufeff" + edited("model <- lm", HABITS).replace("\n", "\r\n"),
        UNLABELLED,
        as_quarto(WORKED),
        f'<html><div id="rmd-source-code">{base64.b64encode(WORKED.encode()).decode()}</div>',
        edited("```{r student-id}\n", "```{r student-id}\nrm(list = ls())\nc <- sum <- names <- 3\n"),
        edited("```{r task-2}", "```{r, eval=FALSE}\nmodel <- NULL\n```\n\n```{r task-2}"),
        re.sub(r"(?s)```\{r data\}.*?```", "", WORKED),
    ],
    ids=["habits", "no labels", "quarto", "preview", "names reused", "not run", "data chunk lost"],
)
def test_a_bare_file_loses_nothing_to(document, r_runner):
    graded = grade("ex3_1", document, r_runner)
    assert (graded.lost, graded.errors) == ({}, [])
    assert sum(map(is_picture, graded.cell("fit_plot")[1])) == 1
    assert graded.cell("results_sentence")[0] == "Pressure rose by 6 mmHg, é."


def test_quartos_inline_code_is_read_as_it_was_typed():
    written = Part("written", as_typed("About `r .QuartoInlineRender(round(b))`."))
    assert written.text == "About `{r} round(b)`."
    assert Values([(".QuartoInlineRender(round(b))", "6")]).put_in(written).text == "About 6."


def test_a_fit_with_no_name_is_recorded_and_changes_nothing(r_runner):
    piped = (
        "set.seed(1)\ndata[sample(150, 99), ] |> lm(formula = age ~ sbp) |> coef()\nset.seed(2)\nmodel <- lm"
    )
    later = "stopifnot(sample(1000, 1) == 853)\nslope_ci <- "
    graded = grade("ex3_1", edited("model <- lm", piped, "slope_ci <- ", later), r_runner)
    assert (graded.lost, graded.errors) == ({}, [])
    assert [(fit["outcome"], fit["rows"]) for fit in graded.shown.record.models] == [
        ("age", 99),
        ("sbp", 150),
    ]


def test_an_error_costs_only_its_own_statement(r_runner):
    graded = grade("ex3_1", edited('confint(model)["age", ]', 'confint(model["age", ]'), r_runner)
    assert list(graded.lost) == ["slope_ci"] and "unexpected" in graded.errors[0]


def test_what_this_computer_lacks_is_told_apart(r_runner):
    graded = grade(
        "ex3_1",
        edited(
            "model <- lm",
            "oops\nlibrary(absent)\nmodel <- lm",
            "slope_ci <- ",
            "read.csv('C:/a.csv')\nslope_ci <- ",
        ),
        r_runner,
    )
    assert [error.partition(":")[0] for error in graded.errors] == ["PackageNotFound", "FileNotFound"]


def test_a_picture_from_the_students_computer_is_a_missing_file(r_runner):
    picture = '```{r}\nknitr::include_graphics("plot.png")\n```\n\n## Task 5'
    assert grade("ex3_1", edited("## Task 5", picture), r_runner).errors[0].startswith("FileNotFound")


def test_the_instructor_can_set_the_id(r_runner):
    graded = grade("ex3_1", WORKED, r_runner, data_id="S 2")
    assert (graded.judged.typed_id, graded.lost) == ("s2", {})


def test_a_plot_that_is_finished_in_another_chunk_reaches_the_marker(r_runner):
    later = "```{r}\nfit_plot <- fit_plot + labs(x = NULL)\n```\n\n## Task 5"
    graded, usual = (grade("ex3_1", text, r_runner) for text in (edited("## Task 5", later), WORKED))
    assert not all(finding.passed for finding in graded.judged.findings["fit_plot"].values())
    (picture,) = filter(is_picture, graded.cell("fit_plot")[1])
    assert picture not in usual.cell("fit_plot")[1]


BLANK = in_r("ex3_1").student_document()


@pytest.mark.parametrize(
    "document",
    [
        edited("YOUR ANSWER HERE\n", "YOUR ANSWER HERE\nIt rose.\n", document=BLANK),
        edited("YOUR ANSWER HERE\n:::", "YOUR ANSWER HERE\n:::\n\nIt rose.", document=BLANK),
        edited(PROMPT_END, f"{PROMPT_END}It rose.\n", document=BLANK),
        edited("::: {#results_sentence .answer}\nYOUR ANSWER HERE\n:::", "It rose.", document=BLANK),
        edited("YOUR ANSWER HERE\n:::", "It rose.", document=BLANK),
        edited("ready()\n```", "ready()\n```\n\nIt rose.", document=BLANK),
        edited(
            "YOUR ANSWER HERE\n", "It rose.\n", "with its\nconfidence", "with\nits confidence", document=BLANK
        ),
    ],
    ids=["below the stub", "below", "above", "no colons", "not closed", "at the end", "wrapped anew"],
)
def test_a_written_answer_is_found_wherever_it_is(document):
    cells = submit("ex3_1", document).notebook["cells"]
    assert [cell["source"] for cell in cells if cell["id"] == "results_sentence"] == ["It rose."]


@pytest.mark.parametrize(
    "content",
    [b"```{r}\nx\n```\n" * 3000, b"x\n" * 60_000, b"x" * 2_000_000],
    ids=["chunks", "lines", "characters"],
)
def test_a_file_past_the_limits_is_refused(content):
    with pytest.raises(NotANotebook, match="over the limit"):
        read_r_file(content, "a.R", DEFAULT_LIMITS)


def test_r_blocks_with_no_markers_are_never_handed_out():
    exercise = assignment("ex3_1").exercise
    blocks = [
        replace(it, r=solution_regions.worked(it.r)) if isinstance(it, Code) else it for it in exercise.blocks
    ]
    python_only = replace(exercise, blocks=blocks)
    assert not python_only.has_r
    with pytest.raises(ValueError, match="no R version"):
        RAssignment(Assignment(python_only, "salt")).student_document()
