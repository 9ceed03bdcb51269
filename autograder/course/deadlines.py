"""How late work is, and who is excused from it. No time is ever guessed."""

import math
from collections.abc import Collection, Iterator, Mapping
from datetime import datetime, timedelta
from typing import NamedTuple, TypeVar

from autograder.course.folder import Course
from autograder.downloads.records import Upload, in_utc
from autograder.people.directory import Finder, Person
from autograder.people.groups import group_key

Value = TypeVar("Value")


class Lateness(NamedTuple):
    """`days` counts each 24 hours begun after the grace period, and is None when nothing tells how many."""

    late: bool
    days: int | None
    share_deducted: float
    submitted_at: datetime | None
    due: datetime | None


class Deadlines:
    """The settings may name a student by any of their ids, or name a group."""

    def __init__(self, course: Course, exercise_id: str, finder: Finder) -> None:
        self._finder, self._exercise_id = finder, exercise_id
        self._zone = course.settings.time_zone
        self._settings = course.settings.of(exercise_id)
        self._extensions = self._by_owner(self._settings.extensions)
        self._days_late = self._by_owner(self._settings.days_late)
        self.excused = {person.key for person in map(finder.find, self._settings.excused) if person}
        self.due = in_utc(self._settings.due, self._zone)

    def lateness(self, person: Person, upload: Upload, group: str = "") -> Lateness:
        group = group and group_key(group)
        extension = self._extensions.get(person.key, self._extensions.get(group))
        due = in_utc(extension, self._zone) if extension else self.due
        submitted_at = in_utc(upload.submitted_at, self._zone)
        days = self._days_late.get(person.key, self._days_late.get(group))
        if days is None and due and submitted_at:
            overdue = submitted_at - due - timedelta(minutes=self._settings.grace_minutes)
            days = max(0, math.ceil(overdue / timedelta(days=1)))
        share = min(1.0, (days or 0) * self._settings.penalty_percent_per_day / 100)
        return Lateness(upload.late if days is None else days > 0, days, share, submitted_at, due)

    def unclear(self, groups: Collection[str]) -> Iterator[str]:
        """A mistyped or outdated id in the settings would otherwise cost marks quietly."""
        named, group_keys = (
            [*self._settings.extensions, *self._settings.days_late],
            set(map(group_key, groups)),
        )
        for name in dict.fromkeys([*named, *self._settings.excused]):
            person = self._finder.find(name)
            if person is None and (group_key(name) not in group_keys or name in self._settings.excused):
                yield f"course.toml names {name}, who is not on record for {self._exercise_id}."
            elif person and (former := [other for other in self._finder.formerly(name) if other != person]):
                yield (
                    f"course.toml names {name} for {self._exercise_id}. That id was {former[0].shown}'s and is now "
                    f"{person.shown}'s. Check that it is the right student; an email address there would be certain."
                )

    def _by_owner(self, values: Mapping[str, Value]) -> dict[int | str, Value]:
        """By a person's key, or else by a group's."""
        found = {name: self._finder.find(name) for name in values}
        return {
            person.key if person else group_key(name) or name: values[name] for name, person in found.items()
        }
