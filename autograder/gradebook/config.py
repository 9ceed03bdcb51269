"""The nbgrader_config.py that makes nbgrader's own commands grade as clinreg does."""

import re
from pathlib import Path

CONFIG_FILE = "nbgrader_config.py"

CONFIG = '''\
"""Lets nbgrader's own commands and Formgrader work in this folder. Course settings are in course.toml."""

from pathlib import Path

c = get_config()
root = Path(__file__).resolve().parent

c.CourseDirectory.root = str(root)
c.CourseDirectory.course_id = {course_id!r}

# Students cannot reach this folder. To use fetch_assignment and submit, name a shared one instead.
c.Exchange.root = str(root / "exchange")

c.ClearSolutions.code_stub = {{"python": ""}}

# `nbgrader autograde` hands each notebook to the code behind `clinreg grade`: repaired, confined, judged.
c.Autograde.exporter_class = "autograder.grading.autograde.Grader"
c.Autograde.sanitize_preprocessors = []
c.Autograde.autograde_preprocessors = []
c.Autograde.permissions = 644
# On a system that offers no confinement, this line does what --no-sandbox does:
# c.Grader.sandbox = False

# In Formgrader and in nbgrader's feedback, a student's markup is shown as text. Markers see each rubric.
c.HTMLExporter.preprocessors = ["autograder.gradebook.display.ForMarking"]
c.HTMLExporter.filters = {{"markdown2html": "autograder.gradebook.display.inert_markdown"}}
'''
EXPORT_PLUGIN = """
# `nbgrader export` gives no total for work that is held, missing or unmarked.
c.ExportApp.plugin_class = "autograder.gradebook.export_plugin.Export"
"""


def nbgrader_config(root: Path) -> str:
    return CONFIG.format(course_id=course_id(root)) + EXPORT_PLUGIN


def course_id(root: Path) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "-", root.resolve().name).strip("-") or "course"
