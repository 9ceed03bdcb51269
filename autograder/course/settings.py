"""The one file that an instructor edits, course.toml, and what it may say."""

import dataclasses
import difflib
import re
import tomllib
from collections.abc import Iterable
from datetime import datetime, timedelta
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    create_model,
    field_validator,
    model_validator,
)

from autograder.errors import UserError
from autograder.limits import IntakeLimits
from autograder.run.job import Limits

STARTER = """\
# Settings for this course. Every line is optional: remove the # in front of one to use it.

# Where students read the book. Feedback links each mistake to its section there.
# book_url = "https://example.org/regression"

# Who is in the class: a CSV or spreadsheet in this folder, exported from your platform or typed.
# roster = "roster.csv"

# The zone of every time below, and of the times in Blackboard and Brightspace downloads.
# time_zone = "Europe/London"

# What one notebook may use.
# [limits]
# cell_seconds = {limits.cell_seconds}
# notebook_seconds = {limits.notebook_seconds}
# memory_mb = {limits.memory_mb}

# One section like this for each exercise that needs it. Nothing is deducted unless you say so.
# [exercises.ex3_1]
# due = "2030-10-14 21:00"
# grace_minutes = 15
# penalty_percent_per_day = 10
# extensions = {{ "s0042" = "2030-10-17 21:00" }}
# days_late = {{ "s0077" = 2 }}   # For platforms that give no time, such as Canvas and Moodle.
# points = {{ slope = 2 }}        # Reweights a question.
# drop = ["intercept"]          # Leaves a question out of everyone's total.
# must_run = true               # Marks a new run of each notebook, not its saved outputs.
# groups = "groups.csv"         # For group work: a table with a column of groups and one of students.
# excused = ["s0099"]           # Their term's total is worked out from their other exercises.
# weight = 10                   # Its part in the term's total. Give every exercise one, or none.

# A second attempt on new data. Hand it out with: clinreg release ex3_1_resit
# [exercises.ex3_1_resit]
# resit_of = "ex3_1"
# resit_counts = "best"         # Or "latest".
# resit_cap_percent = 60

# [term]
# drop_lowest = 1

# Your own edition of the book, built with: clinreg book
# [site]
# title = "Regression for MSc students"
# chapters = ["ch1", "ch2", "ch3"]
""".format(limits=Limits())


_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)[ T](\d\d?)((?::\d\d){1,2}(?:\.\d+)?) ?([AP]M)? ?(.*)", re.IGNORECASE)
_PLAINER = {
    "tuple_type": 'give a list in square brackets, such as ["slope"]',
    "zoneinfo_str": 'name a region and a city, such as "Europe/London" or "America/New_York"',
}


def _with_time_of_day(value: Any) -> datetime:
    if isinstance(value, datetime):
        return value
    # A bare date would be read as the midnight that starts it, and make a whole day's work late.
    found = _MOMENT.fullmatch(value.strip()) if isinstance(value, str) else None
    if not found:
        raise ValueError('give a date and a time, such as "2030-10-14 21:00"')
    day, hour, rest, half, zone = found.groups()
    zone = "Z" if zone.upper() == "UTC" else zone
    if re.fullmatch(r"[A-Z]{3,5}", zone, re.IGNORECASE):
        raise ValueError(f"leave out {zone}: every time is in the time_zone at the top of the file")
    hours = int(hour) % 12 + 12 * (half.upper() == "PM") if half and int(hour) <= 12 else int(hour)
    ends_the_day = hours == 24 and not rest.strip(":0")
    try:
        moment = datetime.fromisoformat(f"{day} {0 if ends_the_day else hours:02}{rest}{zone}")
    except ValueError:
        raise ValueError(f'there is no time "{value}": write it like "2030-10-14 21:00"') from None
    return moment + timedelta(days=ends_the_day)


Moment = Annotated[datetime, BeforeValidator(_with_time_of_day)]
Amount = Annotated[float, Field(ge=0, le=1_000_000, allow_inf_nan=False, strict=True)]


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    choices = list(choices)
    close = difflib.get_close_matches(word, choices, n=1)
    return f"Did you mean {close[0]}?" if close else f"The choices are {', '.join(choices)}."


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _only_known_names(cls, given: Any) -> Any:
        for name in given if isinstance(given, dict) else ():
            if name in cls.model_fields:
                continue
            if name in Settings.model_fields:
                raise ValueError(f"{name} belongs at the top of the file, above every [section]")
            if name in ExerciseSettings.model_fields:
                raise ValueError(
                    f"{name} belongs to an exercise, so put it below a line such as [exercises.ex3_1]"
                )
            raise ValueError(f"{name} is not a setting here. {did_you_mean(name, cls.model_fields)}")
        return given


def _section_for(limits: type) -> Any:
    """Checks a table of limits against the dataclass that defines them."""
    positive = Field(gt=0, allow_inf_nan=False, strict=True)
    fields: dict[str, Any] = {
        field.name: (Annotated[field.type, positive], field.default) for field in dataclasses.fields(limits)
    }
    section = create_model(limits.__name__, __base__=_Section, **fields)
    return BeforeValidator(lambda given: limits(**section.model_validate(given).model_dump()))


class ExerciseSettings(_Section):
    due: Moment | None = None
    grace_minutes: Amount = 0
    penalty_percent_per_day: Annotated[Amount, Field(le=100)] = 0
    extensions: dict[str, Moment] = {}
    days_late: dict[str, Annotated[int, Field(ge=0, strict=True)]] = {}
    points: dict[str, Amount] = {}
    drop: tuple[str, ...] = ()
    must_run: Annotated[bool, Field(strict=True)] = False
    groups: str = ""
    excused: tuple[Annotated[str, Field(coerce_numbers_to_str=True)], ...] = ()
    weight: Amount | None = None
    resit_of: str = ""
    resit_counts: Literal["best", "latest"] = "best"
    resit_cap_percent: Annotated[Amount, Field(le=100)] | None = None

    @model_validator(mode="after")
    def _extensions_need_a_due_time(self) -> Self:
        if self.extensions and self.due is None:
            raise ValueError("there are extensions but no due time")
        return self

    @model_validator(mode="after")
    def _resit_settings_go_together(self) -> Self:
        if not self.resit_of and self.model_fields_set & {"resit_counts", "resit_cap_percent"}:
            raise ValueError("resit settings belong in the resit's own section, beside resit_of")
        if self.resit_of and self.weight is not None:
            raise ValueError(f"a resit has the weight of {self.resit_of}, so leave out its own")
        return self


class TermSettings(_Section):
    drop_lowest: Annotated[int, Field(ge=0, strict=True)] = 0


class Settings(_Section):
    book_url: str = ""
    roster: str = ""
    time_zone: ZoneInfo | None = None
    canvas_deducts_late: Annotated[bool, Field(strict=True)] | None = None
    term: TermSettings = TermSettings()
    site: dict[str, Any] = {}  # The site's build checks this section itself.
    limits: Annotated[Limits, _section_for(Limits)] = Limits()
    download_limits: Annotated[IntakeLimits, _section_for(IntakeLimits)] = IntakeLimits()
    exercises: dict[str, ExerciseSettings] = {}

    @field_validator("book_url")
    @classmethod
    def _web_address(cls, url: str) -> str:
        if url and not url.startswith(("https://", "http://", "file:///")):
            raise ValueError("the address must start with https:// or http://")
        return url

    @model_validator(mode="after")
    def _due_times_need_a_zone(self) -> Self:
        if self.time_zone is None and any(exercise.due for exercise in self.exercises.values()):
            raise ValueError('a due time needs a zone: put time_zone = "Europe/London", or yours, at the top')
        return self

    @model_validator(mode="after")
    def _a_resit_is_of_a_first_sitting(self) -> Self:
        for name, exercise in self.exercises.items():
            if self.of(exercise.resit_of).resit_of:
                raise ValueError(f"exercises.{name}: resit_of must name the first exercise, not a resit")
        return self

    def of(self, exercise_id: str) -> ExerciseSettings:
        return self.exercises.get(exercise_id) or ExerciseSettings()

    def other_sittings(self, exercise_id: str) -> set[str]:
        """An exercise's resits; or a resit's exercise, and its other resits."""
        first = self.of(exercise_id).resit_of or exercise_id
        return {first, *(name for name, other in self.exercises.items() if other.resit_of == first)} - {
            exercise_id
        }


def read_settings(path: Path) -> Settings:
    try:
        return Settings.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except FileNotFoundError:
        cause, next_step = "is missing.", "Restore it, or create an empty one to use the defaults."
    except UnicodeDecodeError:
        cause, next_step = "is not UTF-8 text.", "Save it again as plain text with the encoding UTF-8."
    except tomllib.TOMLDecodeError as error:
        cause = f"cannot be read: {error}."
        next_step = (
            "Write each [section] once, with all its settings below it, and each setting once."
            if re.match("Cannot (declare|overwrite)", str(error))
            else "Correct that line. Text and times go in straight quotes, true and false are in small letters, "
            "and paths use / between folders."
        )
    except ValidationError as error:
        cause = "needs correcting." + "".join(f"\n  {_describe(problem)}" for problem in error.errors())
        next_step = "Correct it and run the command again."
    raise UserError(f"{path} {cause}", next_step)


def _describe(problem: Any) -> str:
    place = ".".join(map(str, problem["loc"]))
    message = _PLAINER.get(problem["type"], problem["msg"].removeprefix("Value error, "))
    return f"{place}: {message}" if place else str(message)
