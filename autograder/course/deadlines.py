"""How late a submission is. No time is ever guessed."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import TypeVar
from zoneinfo import ZoneInfo

from autograder.course.folder import Course
from autograder.downloads.records import Sender
from autograder.people.ids import id_key

Value = TypeVar("Value")


@dataclass(frozen=True)
class Lateness:
    """`days` counts each 24 hours begun after the grace period, and is None when nothing tells how many."""

    late: bool
    days: int | None
    share_deducted: float
    submitted_at: datetime | None
    due: datetime | None


def in_utc(moment: datetime | None, zone: ZoneInfo | None) -> datetime | None:
    """A time without a zone is the course's local time, and unknown if the course has no zone."""
    if moment is None or (moment.tzinfo is None and zone is None):
        return None
    return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)


class Deadlines:
    """`listed` maps the ids under which work was first recorded to the ids that it is shown under now."""

    def __init__(self, course: Course, exercise_id: str, listed: Mapping[str, str]) -> None:
        self._roster = course.roster
        self._listed = {id_key(recorded): shown for recorded, shown in listed.items()}
        self._zone = course.settings.time_zone
        self._settings = course.settings.of(exercise_id)
        self._extensions = self._by_student(self._settings.extensions)
        self._days_late = self._by_student(self._settings.days_late)
        self.due = in_utc(self._settings.due, self._zone)

    def lateness(self, student_id: str, sender: Sender) -> Lateness:
        student = self._identify(student_id)
        due = in_utc(self._extensions.get(student), self._zone) or self.due
        submitted_at = in_utc(sender.submitted_at, self._zone)
        days = self._days_late.get(student)
        if days is None and due and submitted_at:
            overdue = submitted_at - due - timedelta(minutes=self._settings.grace_minutes)
            days = max(0, math.ceil(overdue / timedelta(days=1)))
        share = min(1.0, (days or 0) * self._settings.penalty_percent_per_day / 100)
        return Lateness(sender.late if days is None else days > 0, days, share, submitted_at, due)

    def strangers(self) -> tuple[str, ...]:
        """Ids in the settings that match no one: a mistyped extension would otherwise cost marks quietly."""
        enrolled = [student.id for student in self._roster.students] if self._roster else []
        known = set(map(self._identify, [*self._listed.values(), *enrolled]))
        named = [*self._settings.extensions, *self._settings.days_late]
        return tuple(name for name in named if self._identify(name) not in known)

    def _identify(self, any_id: str) -> str:
        student = self._roster.find(any_id) if self._roster else None
        return id_key(student.id if student else self._listed.get(id_key(any_id), any_id))

    def _by_student(self, values: dict[str, Value]) -> dict[str, Value]:
        return {self._identify(name): value for name, value in values.items()}
