"""Packs the grader's own modules into a notebook's first cell, so that it needs no installation."""

import base64
import json
import re
import textwrap
import zlib
from typing import Any

from autograder.content import PACKAGE

_SHARED = (
    "answers",
    "judge/forms",
    "notebooks/kit/boxes",
    "notebooks/kit/figures",
    "plots/shapes",
    "plots/findings",
    "notebooks/kit/checks",
)
PRACTICE_MODULES = (
    *_SHARED,
    "exercise/question",
    "judge/verdict",
    "judge/rule",
    "notebooks/kit/practice_checks",
)
GRADED_MODULES = (*_SHARED, "exercise/seeding", "notebooks/kit/form_checks")

# The modules share one namespace, where the imports between them are already met.
_OWN_IMPORT = re.compile(r"^from autograder\S* import (?:[\w, ]+|\([\w,\s]+\))\n", re.M)

_UNPACKING = """\
# Run this cell first. It sets up the checks, and there is no need to read it.
import base64, sys, types, zlib

_kit = sys.modules["notebook_kit"] = types.ModuleType("notebook_kit")
_kit.notebook = globals()
exec(zlib.decompress(base64.b64decode(\"\"\"
{packed}
\"\"\")), vars(_kit))"""


def joined_modules(modules: tuple[str, ...]) -> str:
    sources = ((PACKAGE / f"{module}.py").read_text(encoding="utf-8") for module in modules)
    return "\n".join(_OWN_IMPORT.sub("", source) for source in sources)


def checks_code(modules: tuple[str, ...], checks: str, settings: dict[str, Any], offered: list[str]) -> str:
    """Code that makes the class `checks` and puts its `offered` methods in the notebook."""
    return "\n".join(
        [
            joined_modules(modules),
            "import json",
            f"checks = {checks}(notebook, json.loads({json.dumps(settings)!r}))",
            *(f"notebook[{name!r}] = checks.{name}" for name in offered),
        ]
    )


def setup_cell(code: str, table_csv: str) -> str:
    """The source of a cell that runs `code`, and offers a sampled exercise's table as `everyone`."""
    if table_csv:
        code += f"\nimport io, pandas\nnotebook['everyone'] = pandas.read_csv(io.StringIO({table_csv!r}))"
    packed = base64.b64encode(zlib.compress(code.encode(), 9)).decode()
    return _UNPACKING.format(packed="\n".join(textwrap.wrap(packed, 4000)))
