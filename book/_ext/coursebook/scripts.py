"""Joins each ES module that a page loads, with its imports, into one plain script: `NAME.bundle.js`.

Browsers refuse modules on a page opened from disk. Only named imports from the same folder, and `export`
before a declaration, are understood.
"""

import re
from pathlib import Path

from sphinx.application import Sphinx

IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./([\w-]+\.js)";$', re.MULTILINE)
EXPORT = re.compile(r"^export (?=(?:const|function|class) (\w+))", re.MULTILINE)
ENTRIES = ("js/page", "js/printable", "js/review", "js/search", "js/slides")


def bundle(entry: Path) -> str:
    modules: dict[str, str] = {}

    def add(name: str) -> None:
        code = entry.with_name(name).read_text(encoding="utf-8")
        for _, imported in IMPORT.findall(code):
            if imported not in modules:
                add(imported)
        body = EXPORT.sub("", IMPORT.sub(r'const \1 = modules["\2"];', code))
        exported = ", ".join(EXPORT.findall(code))
        modules[name] = f'modules["{name}"] = (() => {{\n{body}\nreturn {{ {exported} }};\n}})();'

    add(entry.name)
    return "\n".join(['"use strict";', "{", "const modules = {};", *modules.values(), "}\n"])


def _write_bundles(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    figures = {
        f"explore/{name}" for page in app.env.metadata.values() for name in page.get("explorables", [])
    }
    for name in (*ENTRIES, *figures):
        script = bundle(Path(app.srcdir, f"book/_static/{name}.js"))
        Path(app.outdir, f"_static/{name}.bundle.js").write_text(script, encoding="utf-8")


def setup(app: Sphinx) -> None:
    app.add_js_file("js/page.bundle.js", loading_method="defer")
    app.connect("build-finished", _write_bundles)
