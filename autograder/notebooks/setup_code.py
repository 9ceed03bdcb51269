"""Packs the grader's own modules into a notebook's first cell, so that it needs no installation."""

import base64
import json
import re
import zlib
from typing import Any

from autograder.content import PACKAGE

_OWN_IMPORT = re.compile(r"^from autograder\.([\w.]+) import", re.M)

_LOADING = """\
import json, sys, types

def load(name, source):
    if getattr(sys.modules.get(name), "__source__", None) != source:
        module = sys.modules[name] = types.ModuleType(name)
        exec(compile(source, name, "exec"), vars(module))
        module.__source__ = source
"""

# The packed text is one line, since VS Code shows a folded cell in full.
_UNPACKING = """\
# Run this cell first. It sets up the checks, and there is no need to read it.
import base64, zlib
exec(zlib.decompress(base64.b64decode(\"\"\"{packed}\"\"\")), {{"notebook": globals()}})"""


def checks_code(module: str, checks: str, settings: dict[str, Any], offered: list[str]) -> str:
    """Code that starts the class `checks` of a module of the kit, and puts its `offered` methods in the notebook."""
    sources = _sources(f"notebooks.kit.{module}", {})
    return "\n".join(
        [
            _LOADING,
            *(f"load('notebook_kit.{name}', {source!r})" for name, source in sources.items()),
            f"from notebook_kit.notebooks.kit.{module} import {checks}",
            f"checks = {checks}.start(notebook, json.loads({json.dumps(settings)!r}))",
            *(f"notebook[{name!r}] = checks.{name}" for name in offered),
        ]
    )


def setup_cell(code: str, table_csv: str) -> str:
    """The source of a cell that runs `code`, and offers a sampled exercise's table as `everyone`."""
    if table_csv:
        code += f"\nimport io, pandas\nnotebook['everyone'] = pandas.read_csv(io.StringIO({table_csv!r}))"
    return _UNPACKING.format(packed=base64.b64encode(zlib.compress(code.encode(), 9)).decode())


def _sources(name: str, found: dict[str, str]) -> dict[str, str]:
    """The module, after all the modules of ours that it imports."""
    if name not in found:
        source = (PACKAGE / f"{name.replace('.', '/')}.py").read_text(encoding="utf-8")
        for imported in _OWN_IMPORT.findall(source):
            _sources(imported, found)
        found[name] = _OWN_IMPORT.sub(r"from notebook_kit.\1 import", source)
    return found
