"""Turns an exercise into a page of the book, with its practice notebook and data beside it."""

import ast
import json
import re
from collections.abc import Iterator

from autograder.exercise import solution_regions
from autograder.exercise.blocks import Block, Code, DataSlot, Discussion, Text, Written
from autograder.exercise.loading import Exercise
from autograder.exercise.rubric import without_checks
from autograder.notebooks.data_code import practice_data_code
from autograder.notebooks.layout import notebook_text
from autograder.notebooks.practice import practice_notebook

TOP = """\
---
file_format: mystnb
kernelspec:
  name: python3
  display_name: Python 3
---

# {title}

```{{code-cell}} ipython3
:tags: [remove-cell]
import figstyle
```

<div class="exercise-files">
<a class="exercise-notebook" href="{id}.ipynb" download>Download the practice notebook</a>
<p>It holds these tasks and their data, and checks each answer as you go. Working in R? Take the data: {tables}.</p>
</div>"""


def exercise_files(exercise: Exercise, solutions: bool, book_url: str) -> dict[str, bytes]:
    """The page and its downloads, by file name."""
    drawn = exercise.key.draw()
    tables = {
        f"{exercise.id}{'' if name == 'data' else f'_{name}'}.csv": drawn[name].to_csv(
            index=False, lineterminator="\n"
        )
        for name in exercise.key.source.tables
    }
    links = ", ".join(f'<a href="{name}" download>{name}</a>' for name in tables)
    top = TOP.format(title=exercise.title, id=exercise.id, tables=links)
    files = tables | {
        f"{exercise.id}.md": "\n\n".join([top, *_body(exercise, solutions)]) + "\n",
        f"{exercise.id}.ipynb": notebook_text(practice_notebook(exercise, book_url)),
    }
    return {name: text.encode() for name, text in files.items()}


def _body(exercise: Exercise, solutions: bool) -> Iterator[str]:
    """What everyone sees, with each run of solution blocks gathered into one fold."""
    worked: list[str] = []
    undefined: set[str] = set()  # Names that only the solutions set.
    for block in exercise.blocks:
        if shown := _task(block, exercise, undefined):
            if worked:
                yield _directive("fold", "Solution", *worked)
                worked = []
            yield from shown
        if solutions:
            worked += _solution(block)
        elif isinstance(block, Code) and (block.role != "given" or _names(block, ast.Load) & undefined):
            undefined |= _names(block, ast.Store)
    if worked:
        yield _directive("fold", "Solution", *worked)


def _task(block: Block, exercise: Exercise, undefined: set[str]) -> list[str]:
    match block:
        case Text(text) if text:
            return [text]
        case DataSlot(r):
            return [_in_both_languages(_directive("run", "", practice_data_code(exercise)), r)]
        case Code(role="given"):
            can_run = not _names(block, ast.Load) & undefined
            python = _run(block) if can_run else _directive("code-block", "python", block.source)
            return [_in_both_languages(python, block.r), *_hints(block)]
        case Code(role="answer"):
            return [
                _directive("code-block", "python", solution_regions.blanked(block.source)),
                *_hints(block),
            ]
        case Written():
            return _hints(block)
    return []


def _solution(block: Block) -> list[str]:
    match block:
        case Discussion(text):
            return [text]
        case Code(role="answer" | "discussion"):
            return [_in_both_languages(_run(block), block.r), *_marking(block)]
        case Written():
            return [
                _directive("admonition", "A model answer", ":class: paper", block.answer),
                *_marking(block),
            ]
    return []


def _hints(block: Code | Written) -> list[str]:
    return [_directive("fold", f"Hint {count}", hint) for count, hint in enumerate(block.hints, 1)]


def _marking(block: Code | Written) -> list[str]:
    return ["**How it is marked**", without_checks(block.marking)] if block.marking else []


def _run(cell: Code) -> str:
    is_long_aside = cell.role == "discussion" and cell.source.count("\n") >= 6
    options = {"alt": cell.alt, "caption": cell.caption, "tags": "hide-input" if is_long_aside else ""}
    header = "\n".join(
        f":{name}: {json.dumps(text, ensure_ascii=False)}" for name, text in options.items() if text
    )
    return _directive("run", "", header, solution_regions.worked(cell.source))


def _in_both_languages(python: str, r: str) -> str:
    if not r:
        return python
    return _directive(
        "tab-set",
        "",
        _directive("tab-item", "Python", ":sync: python", python),
        _directive("tab-item", "R", ":sync: r", _directive("code-block", "r", r)),
    )


def _directive(name: str, argument: str, *parts: str) -> str:
    body = "\n\n".join(filter(None, parts))
    fence = "`" * (1 + max(map(len, re.findall("``+", body)), default=2))
    return f"{fence}{{{name}}} {argument}\n{body}\n{fence}"


def _names(cell: Code, use: type[ast.expr_context]) -> set[str]:
    names = set()
    for node in ast.walk(ast.parse(cell.source)):
        if isinstance(node, ast.Name) and isinstance(node.ctx, use):
            names.add(node.id)
        elif use is ast.Store and isinstance(node, ast.FunctionDef | ast.alias):
            names.add(getattr(node, "asname", None) or node.name)
    return names
