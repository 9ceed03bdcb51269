"""Shares the marking out: one file for each marker, which is the desk with their answers inside it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec

from autograder.course.outputs import write_output
from autograder.desk import answers
from autograder.desk.classroom import Classroom, open_sheet
from autograder.desk.contents import Json, Opened
from autograder.desk.listing import listing
from autograder.desk.page import desk_page
from autograder.desk.summaries import summary
from autograder.desk.values import KeyValues
from autograder.errors import UserError
from autograder.grading.cores import on_all_cores

MARKER = r"\w[\w .-]{0,39}"


@dataclass(frozen=True)
class Pack:
    marker: str
    path: Path
    answers: int


class _Packed(NamedTuple):
    summary: dict[str, Json]
    answers: dict[str, msgspec.Raw]
    notebook: msgspec.Raw


def write_packs(
    room: Classroom,
    folder: Path,
    markers: Sequence[str],
    overlap: int,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Pack]:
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

    def packed(code: str) -> _Packed:
        opened = Opened(room, code)
        found = {f"{name}/{code}": _json(answers.answer(opened, key, name)) for name in waiting[code]}
        return _Packed(summary(opened), found, _json(answers.notebook(opened)))

    works: dict[str, _Packed] = {}
    for code, work in zip(waiting, on_all_cores(packed, list(waiting), least_for_a_core=32), strict=True):
        works[code] = work
        progress(len(works), len(waiting))
    for marker, codes in shares(list(waiting), markers, overlap).items():
        share = [(code, name) for code in codes for name in waiting[code]]
        start = listing(room, {code: works[code].summary for code in codes}, set(share))
        start.update(marker=marker, held=0)
        for question in start["questions"]:
            for row in question["rows"]:
                row["returned"] = []  # A second marker must not see the first one's marks.
        pack = {
            "listing": start,
            "answers": {place: answer for code in codes for place, answer in works[code].answers.items()},
            "notebooks": {code: works[code].notebook for code in codes},
        }
        write_output(room.course, paths[marker], desk_page(room.results.title, {"pack": pack}), "--pack")
        packs.append(Pack(marker, paths[marker], len(share)))
    return packs


def _json(value: object) -> msgspec.Raw:
    return msgspec.Raw(msgspec.json.encode(value, enc_hook=str))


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
