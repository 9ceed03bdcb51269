"""Shares the marking out: one file for each marker, which is the desk with their answers inside it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.course.outputs import write_output
from autograder.desk import answers
from autograder.desk.classroom import Classroom, open_sheet
from autograder.desk.listing import listing
from autograder.desk.page import desk_page
from autograder.desk.summaries import Summaries
from autograder.desk.values import KeyValues
from autograder.errors import UserError
from autograder.grading.cores import on_all_cores

MARKER = r"\w[\w .-]{0,39}"


@dataclass(frozen=True)
class Pack:
    marker: str
    path: Path
    answers: int


def write_packs(room: Classroom, folder: Path, markers: Sequence[str], overlap: int) -> list[Pack]:
    """Of the answers that still need a mark. `overlap` is the percentage of students who get two markers."""
    paths = {marker: folder / f"{room.exercise_id}-{marker}.html" for marker in markers}
    _check(markers, overlap)
    waiting = {
        code: names
        for code, work in room.works.items()
        if (names := [name for name in room.rubrics if not room.marks[work.work_key][name].is_settled])
    }
    if not waiting:
        raise UserError(f"Every answer to {room.exercise_id} has a mark.", "There is nothing to share out.")
    with open_sheet(room.course, room.exercise_id, room.handout) as sheet:
        for name in sheet.rubrics:
            sheet.keep_rubric(name)
    key, packs = KeyValues(room.course, room.exercise_id, room.questions), []

    def packed(code: str) -> tuple[dict[str, answers.Json], list[answers.Json]]:
        found = {f"{name}/{code}": answers.answer(room, key, code, name) for name in waiting[code]}
        return found, answers.notebook(room, code)

    works = dict(zip(waiting, on_all_cores(packed, list(waiting), least_for_a_core=16), strict=True))
    for marker, codes in shares(list(waiting), markers, overlap).items():
        share = [(code, name) for code in codes for name in waiting[code]]
        start = listing(room, Summaries(), set(share))
        start.update(marker=marker, held=0)
        for question in start["questions"]:
            for row in question["rows"]:
                row["returned"] = []  # A second marker must not see the first one's marks.
        pack = {
            "listing": start,
            "answers": {place: answer for code in codes for place, answer in works[code][0].items()},
            "notebooks": {code: works[code][1] for code in codes},
        }
        write_output(
            room.course, paths[marker], desk_page(room.results.title, {"pack": pack}).encode(), "--pack"
        )
        packs.append(Pack(marker, paths[marker], len(share)))
    return packs


def shares(codes: Sequence[str], markers: Sequence[str], overlap: int) -> dict[str, list[str]]:
    """Deals the work out in turn. Second markers rotate too, so that every pair of markers can be compared."""
    dealt: dict[str, list[str]] = {marker: [] for marker in markers}
    twice = -(-len(codes) * overlap // 100)
    for at, code in enumerate(codes):
        turn, first = divmod(at, len(markers))
        dealt[markers[first]].append(code)
        if at < twice:
            dealt[markers[(first + 1 + turn % (len(markers) - 1)) % len(markers)]].append(code)
    return dealt


def _check(markers: Sequence[str], overlap: int) -> None:
    example = "Give short names with commas between them, as in: --markers ana,ben"
    if not markers:
        raise UserError("No marker is named.", example)
    for marker in markers:
        if not re.fullmatch(MARKER, marker):
            raise UserError(f'"{marker}" cannot be part of a file\'s name.', example)
    if len({marker.casefold() for marker in markers}) < len(markers):
        raise UserError("Two markers have the same name.", example)
    if overlap and len(markers) < 2:
        raise UserError("Shares can overlap only if there are at least two markers.", example)
