import csv
import re
import signal

import pytest

from tests.grading.helper import ENVIRONMENT, EXERCISE, folder_of, regrade, results, start, work

MARKUP = (
    "My answer is **bold**. <script>window.ran = 1</script> <img src=x onerror='window.ran = 2'> "
    "[link](javascript:window.ran=3) ![picture](/called-by-markup)"
)
OUTPUTS = """
from IPython.display import HTML, SVG, Javascript, Markdown, display
display(HTML("<script>window.ran = 4</script>"), Javascript("window.ran = 5"))
display(SVG("<svg xmlns='http://www.w3.org/2000/svg' onload='window.ran = 6'/>"))
display(Markdown("<script>window.ran = 7</script>"), HTML("<img src='/called-by-markup'>"))
"""


@pytest.fixture
def formgrader(confined, course, assignment, tmp_path):
    notebook = work(
        assignment, "s1", {"slope": "0.6"}, before={"task-2": OUTPUTS}, cells={"results_sentence": MARKUP}
    )
    regrade(course, folder_of(tmp_path / "in", {"s1": notebook}))
    environment = ENVIRONMENT | {"JUPYTER_DATA_DIR": str(tmp_path / "jupyter")}
    command = "autograder", "mark", EXERCISE, "--formgrader", "--no-browser", "--port", 0
    with start(*command, cwd=course.root, env=environment) as server:
        try:
            yield next(found[0] for line in server.stdout if (found := re.search(r"http://127\S+", line)))
        finally:
            server.send_signal(signal.SIGINT)
            try:
                server.communicate(timeout=60)
            finally:
                server.kill()


def test_a_mark_entered_in_formgrader_reaches_the_export(formgrader, browser, course, clinreg, tmp_path):
    origin = formgrader.partition("/formgrader")[0]
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.route(lambda url: not url.startswith(origin), lambda route: route.abort())
    page.goto(formgrader)
    page.get_by_text("Submission #1").click()
    page.wait_for_load_state("networkidle")

    text = page.inner_text("body")
    assert "both axes are labelled, with units" in text
    assert f"slope {results(course)['s1'].marks['slope'].verdict.expected}" in text
    assert "<script>window.ran = 1</script>" in text
    assert page.locator("strong", has_text="bold").count() == 1
    assert page.locator(".output_html table").count() >= 1
    assert page.locator("img[src^='data:image/png']").evaluate("image => image.naturalWidth") > 100
    assert page.evaluate("window.ran") is None
    assert page.locator("a[href^='javascript:window']").count() == 0
    assert not [url for url in requests if "called-by-markup" in url]

    for field, value in {
        "#fit_plot": "1.5",
        "#results_sentence": "1",
        "#results_sentence-comment": "Units?",
    }.items():
        with page.expect_response(lambda response: response.request.method == "PUT" and response.ok):
            page.fill(field, value)
            page.locator(field).blur()

    def exported():
        clinreg("export", EXERCISE, "--out", tmp_path / "marks.csv")
        with (tmp_path / "marks.csv").open(encoding="utf-8-sig") as file:
            (row,) = csv.DictReader(file)
        return row["status"], float(row["total"])

    assert exported() == ("graded", 8.5)
    assert results(course)["s1"].marks["results_sentence"].comment == "Units?"

    page.goto(f"{origin}/formgrader/manage_submissions/{EXERCISE}")
    with page.expect_response(lambda response: response.url.endswith("/autograde"), timeout=120_000) as done:
        page.locator("td.autograde a").click()
    assert done.value.json()["success"], done.value.json()
    assert exported() == ("graded", 8.5)
