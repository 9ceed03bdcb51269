"""What the desk needs from the notebook that was handed out."""

import json
import re
from dataclasses import dataclass

from autograder.course.folder import Course
from autograder.desk.numbers import numbers_in
from autograder.errors import UserError
from autograder.r.parts import markdown_parts
from autograder.repair.reading import squeezed


@dataclass(frozen=True)
class Handout:
    """`points` are the author's, before any reweighting. `stubs` are what each answer's cell holds at first.

    `sources` are the cells, and the parts of the R version, without their spacing.
    """

    prompts: dict[str, str]
    points: dict[str, float]
    stubs: dict[str, str]
    sources: frozenset[str]
    words: frozenset[str]
    numbers: frozenset[str]


def read_handout(course: Course, exercise_id: str) -> Handout:
    path = course.released_notebook(exercise_id)
    try:
        cells = json.loads(path.read_bytes())["cells"]
    except (FileNotFoundError, ValueError, KeyError):
        raise UserError(f"{path} is missing or damaged.", f"Run: clinreg release {exercise_id}") from None
    prompts, points, stubs, prose = {}, {}, {}, [""]
    for cell in cells:
        flags = cell["metadata"].get("nbgrader", {})
        if flags.get("grade") and flags.get("solution"):
            prompts[flags["grade_id"]] = re.split(r"(?m)^(?=#{1,6} )", prose[-1])[-1]
            points[flags["grade_id"]] = flags["points"]
            stubs[flags["grade_id"]] = "".join(cell["source"]).strip()
        elif cell["cell_type"] == "markdown":
            prose.append("".join(cell["source"]))
    given = ["".join(cell["source"]) for cell in cells]
    given += [
        part.text for each in path.parent.glob("*.Rmd") for part in markdown_parts(each.read_text("utf-8"))
    ]
    sources = frozenset(map(squeezed, given))
    text = " ".join(prose)
    words = frozenset(re.findall(r"\w+", text.casefold()))
    return Handout(prompts, points, stubs, sources, words, frozenset(numbers_in(text)))
