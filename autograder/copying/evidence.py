"""Gathers every sign of copying in one exercise."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib import import_module

from autograder.copying.excerpts import Line, excerpt
from autograder.copying.numbers import borrowed_numbers
from autograder.copying.solution import Solution, Spans
from autograder.copying.wording import Scaffold, Text
from autograder.course.folder import Course
from autograder.course.release import read_release
from autograder.exercise.blocks import Code
from autograder.exercise.source import read_source
from autograder.feedback.work import read_cells
from autograder.gradebook.database import connect
from autograder.gradebook.extracts import Extract, read_extracts
from autograder.gradebook.ledger import Ledger
from autograder.gradebook.results import Results, StudentResult
from autograder.grading.cores import on_all_cores, side_by_side
from autograder.grading.extracting import extract_of
from autograder.record.writing import release_digest

MOST_SHOWN = 100
_WORKS_FOR_A_CORE = 100


@dataclass(frozen=True)
class Match:
    """`other` is None for the published solution."""

    work: StudentResult
    other: StudentResult | None
    lines: tuple[Line, ...]
    other_lines: tuple[Line, ...]


@dataclass(frozen=True)
class Evidence:
    """`signs` each have a sentence about one piece of work. `more_pairs` counts those too weak to be listed."""

    pairs: tuple[Match, ...] = ()
    more_pairs: int = 0
    from_solution: tuple[Match, ...] = ()
    signs: tuple[tuple[StudentResult, str], ...] = ()


def find_evidence(course: Course, results: Results) -> Evidence:
    """A group's work is one piece of work. Held work is compared too, if it could be read."""
    exercise_id = results.exercise_id
    works = {key: work for key, work in sorted(results.works.items()) if work.notebook}
    _, blocks = read_source(course.exercises / exercise_id / "notebook.md")
    released = course.released_notebook(exercise_id)
    given = ["".join(cell["source"]) for cell in read_cells(released, exercise_id) if cell["id"] != "setup"]
    given += [path.read_text(encoding="utf-8") for path in released.parent.glob("*.Rmd")]
    given += [hint for block in blocks if isinstance(block, Code) for hint in block.hints + block.r_hints]
    scaffold = Scaffold(given)
    solution = Solution(blocks, scaffold)

    extracts = _extracts(course, exercise_id, list(works))

    def read() -> dict[str, tuple[Text, Spans | None]]:
        texts = {key: scaffold.own_text(extracts[key].cells) for key in works}
        return {key: (text, solution.shared_with(text)) for key, text in texts.items()}

    # Loading the search, with SciPy, takes about as long as reading the texts.
    found, _ = side_by_side(read, lambda: import_module("autograder.copying.passages"))
    from autograder.copying.passages import shared_passages

    texts = [(works[key], text) for key, (text, _) in found.items()]
    known = [*scaffold.words, *solution.text.words, *solution.code.words]
    signs, shared = side_by_side(
        lambda: list(_signs(course, exercise_id, works, extracts)),
        lambda: shared_passages([text.words for _, text in texts], known),
    )
    pairs = []
    for each in shared[:MOST_SHOWN]:
        (work, text), (other, its_text) = (texts[at] for at in each.students)
        pairs.append(Match(work, other, excerpt(text, each.spans[0]), excerpt(its_text, each.spans[1])))
    from_solution = [
        Match(works[key], None, excerpt(text, spans[0]), excerpt(solution.text, sorted(spans[1])))
        for key, (text, spans) in found.items()
        if spans
    ]
    about_works = tuple((works[key], sentence) for key, sentence in signs)
    return Evidence(tuple(pairs), len(shared[MOST_SHOWN:]), tuple(from_solution), about_works)


def _extracts(course: Course, exercise_id: str, keys: list[str]) -> dict[str, Extract]:
    with connect(course) as connection:
        stored = read_extracts(Ledger(connection, exercise_id))

    def from_files(key: str) -> Extract:
        cells = read_cells(course.graded_notebook(exercise_id, key), exercise_id)
        handed_in = course.submitted_notebook(exercise_id, key).parent.glob("*.*")
        return extract_of(cells, [path.read_bytes() for path in handed_in])

    lacking = [key for key in keys if key not in stored]
    return stored | dict(zip(lacking, on_all_cores(from_files, lacking, _WORKS_FOR_A_CORE), strict=True))


def _signs(
    course: Course, exercise_id: str, works: Mapping[str, StudentResult], extracts: Mapping[str, Extract]
) -> Iterator[tuple[str, str]]:
    for key, owner, names in borrowed_numbers(works):
        yield (
            key,
            f"Wrong on their own data, and right on {works[owner].student_id}'s: {', '.join(names)}.",
        )
    ours = release_digest(read_release(course, exercise_id).salt)
    typists = {work.typed_id: work for work in works.values() if work.typed_id}
    for key, work in works.items():
        extract = extracts[key]
        if extract.releases - {ours}:
            yield key, "The file began as one that another course handed out, such as last year's."
        if extract.outputs_id != work.typed_id and (classmate := typists.get(extract.outputs_id or "")):
            yield key, f"The outputs saved in the file were made on {classmate.student_id}'s data."
