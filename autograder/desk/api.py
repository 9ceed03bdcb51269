"""All that the page can ask of one exercise. Each public method is a request, and gives plain JSON.

The key and the grader bring in pandas, so they are imported only when they are needed.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from autograder.course.folder import Course
from autograder.desk import answers, student
from autograder.desk.agreement import agreement
from autograder.desk.classroom import Classroom, open_sheet
from autograder.desk.contents import Json, Opened
from autograder.desk.listing import held_work, listing
from autograder.desk.saving import LONGEST_COMMENT, Change, EditedItem, save_change, save_rubric
from autograder.desk.summaries import Summaries
from autograder.desk.values import KeyValues
from autograder.errors import UserError
from autograder.pages import markup

EVENTS_AT_ONCE = READ_AT_ONCE = 200
How = Literal["marked", "gallery", "undo", "override", "flagged", "flag removed", "reworded"]


class Desk:
    def __init__(self, root: Path, exercise_id: str, marker: str) -> None:
        self._root, self._exercise_id, self._marker = root, exercise_id, marker
        self._seen: tuple[Classroom, KeyValues] | None = None
        self._summaries = Summaries()

    def listing(self) -> Json:
        room = self._look_again()[0]
        is_small = len(room.works) <= READ_AT_ONCE
        summaries = {
            code: self._summaries.of(room, code)
            for code in room.works
            if is_small or self._summaries.has(room, code)
        }
        return listing(room, summaries) | {"marker": self._marker}

    def summaries(self, codes: Annotated[list[str], Field(max_length=READ_AT_ONCE)]) -> dict[str, Json]:
        """What the listing of a large class left out, so that the first answer need not wait for it."""
        room = self._room
        return {code: self._summaries.of(room, code) for code in codes if code in room.works}

    def answers(self, question: str, codes: Annotated[list[str], Field(max_length=50)]) -> dict[str, Json]:
        room, key = self._seen or self._look_again()
        if question not in room.rubrics:
            raise UserError("This question is no longer marked by hand.", "Reload the page.")
        return {code: answers.answer(Opened(room, code), key, question) for code in codes}

    def prepare(self) -> None:
        """Loads the key while the marker reads, so that the first written answer need not wait for it."""
        room, key = self._seen or self._look_again()
        if any(room.questions[name].kind == "written" for name in room.rubrics):
            key.assignment  # noqa: B018

    def notebook(self, code: str) -> list[Json]:
        return answers.notebook(Opened(self._room, code))

    def preview(self, comment: Annotated[str, Field(max_length=LONGEST_COMMENT)]) -> str:
        return answers.without_links(markup.markdown(comment))

    def save(self, changes: list[Change], how: How) -> list[str]:
        """Gives, for each change, why it was refused."""
        room = self._room
        with open_sheet(room.course, room.exercise_id, room.handout) as sheet:
            return [save_change(room, sheet, change, self._marker, how) for change in changes]

    def rubric(
        self, question: str, basis: str, items: Annotated[list[EditedItem], Field(max_length=30)]
    ) -> int:
        room = self._room
        with open_sheet(room.course, room.exercise_id, room.handout) as sheet:
            return save_rubric(sheet, question, basis, items, self._marker)

    def names(self) -> dict[str, str]:
        return student.names(self._room)

    def student(self, code: str) -> Json:
        room, _ = self._look_again()
        with open_sheet(room.course, room.exercise_id, room.handout) as sheet:
            return student.whole_result(room, sheet, code)

    def history(self, skip: int = 0) -> Json:
        room = self._room
        with open_sheet(room.course, room.exercise_id, room.handout) as sheet:
            latest = sheet.history.latest(EVENTS_AT_ONCE + 1, skip)
            labels = {question.name: question.label for question in sheet.ledger.questions()}
            events = [
                asdict(event) | {"code": room.code(key), "question": name, "label": labels.get(name, name)}
                for key, name, event in latest[:EVENTS_AT_ONCE]
            ]
            pairs = [asdict(pair) for pair in agreement(sheet)]
        return {"events": events, "more": len(latest) > EVENTS_AT_ONCE, "agreement": pairs}

    def held(self) -> Json:
        return held_work(self._room)

    def copies(self, code: str) -> list[Json]:
        from autograder.desk import held

        return held.copies(self._room, code)

    def accept(self, code: str, version: str, copy: str = "", data_id: str = "") -> None:
        from autograder.desk import held

        with self._as_shown(code, version) as room:
            held.accept(room, code, copy, data_id.strip())

    def identify(self, code: str, version: str, student: str) -> None:
        from autograder.desk import held

        with self._as_shown(code, version) as room:
            held.identify(room, code, student.strip())

    def dismiss(self, code: str, version: str) -> None:
        from autograder.desk import held

        with self._as_shown(code, version) as room:
            held.dismiss(room, code)

    @contextmanager
    def _as_shown(self, code: str, version: str) -> Iterator[Classroom]:
        """Refuses if the work is not as the page showed it. No other command can change it meanwhile."""
        course = Course(self._root)
        with course.locked():
            room = Classroom(course, self._exercise_id)
            if code not in room.keys or room.held_version(room.keys[code]) != version:
                raise UserError(
                    "This work, or the reason why it is held, changed after you opened it.",
                    "Reload the page.",
                )
            self._seen = None
            yield room

    @property
    def _room(self) -> Classroom:
        return (self._seen or self._look_again())[0]

    def _look_again(self) -> tuple[Classroom, KeyValues]:
        room = Classroom(Course(self._root), self._exercise_id)
        self._seen = room, KeyValues(room.course, room.exercise_id, room.questions)
        return self._seen
