"""The keys in the docs are run as they stand."""

import ast
import inspect
import re

import pytest

import autograder.key
from autograder.answers import encode
from autograder.content import PACKAGE
from autograder.exercise.key import Key
from autograder.judge.table import verdict_table
from autograder.judge.work import judge_work

PAGES = [
    (PACKAGE.parent / "docs" / name).read_text(encoding="utf-8")
    for name in ("writing-exercises.md", "keys.md", "plot-checks.md")
]
KEYS = [code for page in PAGES for code in re.findall(r"```python\n(.*?)```", page, re.S) if "DATA =" in code]
IMPORTS = "import numpy as np\nimport pandas as pd\nfrom autograder.key import *\n"


@pytest.mark.parametrize("code", KEYS, ids=range(len(KEYS)))
def test_an_example_is_a_working_key(code, tmp_path):
    (tmp_path / "key.py").write_text(IMPORTS + code, encoding="utf-8")
    key = Key(tmp_path / "key.py")
    variables = key.draw()
    questions = key.questions(variables)
    key.plots(variables)
    verdicts = judge_work(questions, {name: [encode(question.value)] for name, question in questions.items()})
    assert {verdict.status for verdict in verdicts.values()} == {"right"}
    assert any(row["mistake"] for question in verdict_table(questions).values() for row in question["rows"])


def test_every_name_that_keys_may_import_has_an_example():
    """A name in a text, a comment or an import is no example."""
    nodes = [node for code in KEYS for node in ast.walk(ast.parse(code))]
    used = {ast.unparse(node) for node in nodes if isinstance(node, ast.Name | ast.Attribute)}
    plot = autograder.key.plot
    checks = {
        f"plot.{name}"
        for name, function in inspect.getmembers(plot, inspect.isfunction)
        if function.__annotations__.get("return") is plot.PlotCheck
    }
    assert "plot.points" in checks
    assert {*autograder.key.__all__, *checks} - used == set()
