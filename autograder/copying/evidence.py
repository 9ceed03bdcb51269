"""Gathers every sign of copying in one exercise."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from autograder.copying.excerpts import Line, excerpt
from autograder.copying.numbers import borrowed_numbers
from autograder.copying.origins import origin_of
from autograder.copying.passages import Shared, shared_passages
from autograder.copying.solution import Solution, Spans
from autograder.copying.wording import Scaffold, Text
from autograder.course.folder import Course
from autograder.course.release import read_release
from autograder.exercise.blocks import Code
from autograder.exercise.source import read_source
from autograder.feedback.work import read_cells
from autograder.gradebook.results import Results, StudentResult
from autograder.grading.cores import on_all_cores, side_by_side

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

    def read(key: str) -> tuple[Text, Spans | None]:
        text = _own_text(course.graded_notebook(exercise_id, key), exercise_id, scaffold)
        return text, solution.shared_with(text)

    def search() -> list[Shared]:
        known = [*scaffold.words, *solution.text.words, *solution.code.words]
        return shared_passages([text.words for _, text in texts], known)

    found = dict(zip(works, on_all_cores(read, list(works), least_for_a_core=_WORKS_FOR_A_CORE), strict=True))
    texts = [(works[key], text) for key, (text, _) in found.items()]
    signs, shared = side_by_side(lambda: list(_signs(course, exercise_id, works)), search)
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


def _own_text(notebook: Path, exercise_id: str, scaffold: Scaffold) -> Text:
    cells = read_cells(notebook, exercise_id)
    own = (cell for cell in cells if not cell["metadata"].get("nbgrader", {}).get("locked"))
    own = (cell for cell in own if cell["id"] != "student-id")
    return scaffold.own_text((cell["cell_type"] == "code", "".join(cell["source"])) for cell in own)


def _signs(course: Course, exercise_id: str, works: Mapping[str, StudentResult]) -> Iterator[tuple[str, str]]:
    for key, owner, names in borrowed_numbers(works):
        yield (
            key,
            f"Wrong on their own data, and right on {works[owner].student_id}'s: {', '.join(names)}.",
        )
    salt = read_release(course, exercise_id).salt
    typists = {work.typed_id: work for work in works.values() if work.typed_id}
    for key, work in works.items():
        origin = origin_of(course.submitted_notebook(exercise_id, key).parent, salt)
        if origin.is_other_release:
            yield key, "The file began as one that another course handed out, such as last year's."
        if origin.outputs_id != work.typed_id and (classmate := typists.get(origin.outputs_id or "")):
            yield key, f"The outputs saved in the file were made on {classmate.student_id}'s data."
