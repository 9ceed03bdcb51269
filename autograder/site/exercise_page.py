"""Turns an exercise into a page of the book, with its practice files and data beside it."""

import ast
import difflib
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from autograder.exercise import r_code, solution_regions
from autograder.exercise.blocks import Block, Code, DataSlot, Discussion, Text, Written
from autograder.exercise.lessons import lesson_title, lesson_url
from autograder.exercise.loading import Exercise, load_exercise
from autograder.exercise.rubric import without_checks
from autograder.judge.table import verdict_table
from autograder.notebooks.data_code import data_code
from autograder.notebooks.layout import notebook_text
from autograder.notebooks.practice import practice_notebook
from autograder.r.document import practice_document
from autograder.r.literals import page_data_code
from autograder.site.edition import Offered

NOTEBOOK_HEADER = """\
---
file_format: mystnb
kernelspec:
  name: python3
  display_name: Python 3
---
"""
TOP = """\
# {title}

```{{code-cell}} ipython3
:tags: [remove-cell]
import figstyle
```

<div class="exercise-files">
<a class="exercise-notebook" href="{id}.ipynb" download>Download the Python notebook</a>
{r_download}<p>{ways_to_work}</p>
</div>"""
WITH_CHECKS = """\
A download holds these tasks and their data, and checks each answer. You can also work in any other program: \
take the data ({tables}) and type your answers on this page, with at least three significant figures."""
WITHOUT_CHECKS = """\
A download holds these tasks and their data. You can also take the data ({tables}) to any other program. \
This site does not check the answers to this exercise."""
R_DOWNLOAD = '<a class="exercise-notebook" href="{id}.Rmd" download>Download the R Markdown file</a>\n'


def exercise_files(offered: Offered, book_url: str) -> dict[str, bytes]:
    """The page and its downloads, by file name."""
    exercise = load_exercise(Path(offered.folder))
    drawn = exercise.key.draw()
    files = {
        f"{exercise.id}{'' if name == 'data' else f'_{name}'}.csv": drawn[name].to_csv(
            index=False, lineterminator="\n"
        )
        for name in exercise.key.source.tables
    }
    tables = ", ".join(f'<a href="{name}" download>{name}</a>' for name in files)
    top = TOP.format(
        title=exercise.title,
        id=exercise.id,
        r_download=R_DOWNLOAD.format(id=exercise.id) if exercise.has_r else "",
        ways_to_work=(WITH_CHECKS if offered.checks else WITHOUT_CHECKS).format(tables=tables),
    )
    files[f"{exercise.id}.md"] = "\n\n".join([NOTEBOOK_HEADER, top, *_body(exercise, offered)]) + "\n"
    files[f"{exercise.id}.ipynb"] = notebook_text(practice_notebook(exercise, book_url, offered.checks))
    if exercise.has_r:
        files[f"{exercise.id}.Rmd"] = practice_document(exercise, book_url, offered.checks)
    if exercise.key.table_csv:
        files[_whole_table(exercise)] = exercise.key.table_csv
    return {name: text.encode() for name, text in files.items()}


def _whole_table(exercise: Exercise) -> str:
    return f"{exercise.id}_everyone.csv"


def _body(exercise: Exercise, offered: Offered) -> Iterator[str]:
    """What everyone sees, with each run of solution blocks gathered into one fold."""
    worked: list[str] = []
    undefined: set[str] = set()  # Names that only the solutions set.
    with exercise.key.blamed():
        verdicts = verdict_table(exercise.practice_questions) if offered.checks else {}
    for block in exercise.blocks:
        if shown := _task(block, exercise, undefined, verdicts):
            if worked:
                yield _directive("fold", "Solution", ":class: solution", *worked)
                worked = []
            yield from shown
        if offered.solutions:
            worked += _solution(block)
        elif isinstance(block, Code) and (block.role != "given" or _names(block, ast.Load) & undefined):
            undefined |= _names(block, ast.Store)
    if worked:
        yield _directive("fold", "Solution", ":class: solution", *worked)


def _task(block: Block, exercise: Exercise, undefined: set[str], verdicts: dict[str, Any]) -> list[str]:
    match block:
        case Text(text, r) if text or r:
            return list(_prose(text, r if exercise.has_r else text))
        case DataSlot(r):
            loading = f'everyone = pd.read_csv("{_whole_table(exercise)}")' if exercise.key.table_csv else ""
            python = _directive("run", "", data_code(exercise, own=False, loading=loading))
            return [_with_r(python, f"{r}\n\n{page_data_code(exercise)}".strip())]
        case Code(role="given"):
            can_run = not _names(block, ast.Load) & undefined
            python = _run(block) if can_run else _directive("code-block", "python", block.source)
            if exercise.has_r and not block.r and _only_imports(block):
                return _for_each_language([python], [])
            return [_with_r(python, block.r), *_hints(block, exercise)]
        case Code(role="answer"):
            python = _directive("code-block", "python", solution_regions.blanked(block.source))
            return [
                _with_r(python, r_code.blanked(block.r) if exercise.has_r else ""),
                *(_answer_box(name, verdicts[name]) for name in exercise.answers_in(block) if verdicts),
                *_hints(block, exercise),
            ]
        case Written():
            return _hints(block, exercise)
    return []


def _prose(python: str, r: str) -> Iterator[str]:
    """The paragraphs that the two languages share are written once, so that each heading is too."""
    first, second = python.split("\n\n"), r.split("\n\n")
    for change, start, end, r_start, r_end in difflib.SequenceMatcher(
        None, first, second, False
    ).get_opcodes():
        if change == "equal":
            yield "\n\n".join(first[start:end])
        else:
            yield from _for_each_language(first[start:end], second[r_start:r_end])


def _for_each_language(python: list[str], r: list[str]) -> list[str]:
    versions = {"only-python": python, "only-r": r}
    return [_directive("container", name, *parts) for name, parts in versions.items() if any(parts)]


def _answer_box(name: str, question: dict[str, Any]) -> str:
    pages = {part["lesson"] for part in (question, *question["rows"])} - {""}
    # Without the chapter's number, which a course may change.
    lessons = {
        page: (lesson_title(page).partition(" (chapter")[0], lesson_url(".", page)) for page in sorted(pages)
    }
    return _directive(
        "typed-answer", name, json.dumps(question | {"lessons": lessons}, separators=(",", ":"))
    )


def _solution(block: Block) -> list[str]:
    match block:
        case Discussion(text):
            return [text]
        case Code(role="answer" | "discussion"):
            return [_with_r(_run(block), solution_regions.worked(block.r)), *_marking(block)]
        case Written():
            return [
                _directive("admonition", "A model answer", ":class: paper", block.answer),
                *_marking(block),
            ]
    return []


def _hints(block: Code | Written, exercise: Exercise) -> list[str]:
    python, r = (
        [_directive("fold", f"Hint {count}", ":class: hint", hint) for count, hint in enumerate(hints, 1)]
        for hints in (block.hints, block.r_hints)
    )
    return _for_each_language(python, r) if exercise.has_r and python != r else python


def _marking(block: Code | Written) -> list[str]:
    return ["**How it is marked**", without_checks(block.marking)] if block.marking else []


def _run(cell: Code) -> str:
    # A discussion's code is folded if it is long, or only works out numbers for the text below it.
    is_aside = cell.role == "discussion" and (
        cell.source.count("\n") >= 6
        or not any(isinstance(line, ast.Expr) for line in ast.parse(cell.source).body)
    )
    options = {"alt": cell.alt, "caption": cell.caption, "tags": "hide-input" if is_aside else ""}
    header = "\n".join(
        f":{name}: {json.dumps(text, ensure_ascii=False)}" for name, text in options.items() if text
    )
    return _directive("run", "", header, solution_regions.worked(cell.source))


def _with_r(python: str, r: str) -> str:
    return f"{python}\n\n{_directive('r', '', r)}" if r else python


def _directive(name: str, argument: str, *parts: str) -> str:
    body = "\n\n".join(filter(None, parts))
    fence = "`" * (1 + max(map(len, re.findall("``+", body)), default=2))
    return f"{fence}{{{name}}} {argument}\n{body}\n{fence}"


def _only_imports(cell: Code) -> bool:
    return all(isinstance(line, ast.Import | ast.ImportFrom) for line in ast.parse(cell.source).body)


def _names(cell: Code, use: type[ast.expr_context]) -> set[str]:
    names = set()
    for node in ast.walk(ast.parse(cell.source)):
        if isinstance(node, ast.Name) and isinstance(node.ctx, use):
            names.add(node.id)
        elif use is ast.Store and isinstance(node, ast.FunctionDef | ast.alias):
            names.add(getattr(node, "asname", None) or node.name)
    return names
