"""The `[site]` section of course.toml: which parts of the book a course teaches, and what it adds."""

from collections.abc import Collection, Iterable
from datetime import date
from typing import Annotated, Any, NoReturn

from pydantic import BaseModel, ConfigDict, Field, StrictBool, ValidationError

from autograder.course.folder import Course
from autograder.course.settings import did_you_mean
from autograder.errors import UserError

EXAMPLES = {
    "title": '"Regression for MSc students"',
    "chapters": '["ch1", "ch3", "ch2"]',
    "leave_out": '["ch3/further-reading", "ex3_4"]',
    "practice": '{ my_exercise = "ch3" }',
    "solutions": '["ex1_1"], or true, or false',
    "starts": "2030-09-16",
    "weeks": "{ ch3 = 3 }",
    "breaks": "[2030-10-28]",
}


class SiteSettings(BaseModel):
    """`practice` gives the chapter of each exercise that the site shows with checks but no solution."""

    model_config = ConfigDict(frozen=True)

    title: Annotated[str, Field(pattern=r"^[^\r\n]*$")] = ""
    chapters: Annotated[tuple[str, ...], Field(min_length=1)] | None = None
    leave_out: tuple[str, ...] = ()
    practice: dict[str, str] = {}
    solutions: StrictBool | tuple[str, ...] = True
    starts: date | None = None
    weeks: dict[str, Annotated[int, Field(ge=1, le=52, strict=True)]] = {}
    breaks: tuple[date, ...] = ()

    def shows_solution(self, exercise: str, gives_marks_away: bool = False) -> bool:
        """A practice exercise's solution, and one that students could copy for marks, must be named."""
        if isinstance(self.solutions, bool):
            return self.solutions and exercise not in self.practice and not gives_marks_away
        return exercise in self.solutions


def read_site_settings(course: Course) -> SiteSettings:
    given: dict[str, Any] = course.settings.site
    require_known("[site]", given, EXAMPLES, "a setting")
    try:
        settings = SiteSettings.model_validate(given)
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0])
        refuse(f"{name} cannot be read.", f"Write it like this: {name} = {EXAMPLES[name]}")
    if settings.breaks and not settings.starts:
        refuse("there are breaks but no first day.", f"Add a line such as: starts = {EXAMPLES['starts']}")
    for chapter in settings.chapters or ():
        if (settings.chapters or ()).count(chapter) > 1:
            refuse(
                f"chapters names {chapter} twice.", "Give each chapter once. `weeks` makes one last longer."
            )
    return settings


def refuse_practice_for_marks(site: SiteSettings, for_marks: Iterable[str]) -> None:
    for name in for_marks:
        if name in site.practice and not site.shows_solution(name):
            refuse(
                f"practice names {name}, so it cannot also be released for marks: its checks give answers away.",
                "Take it out of practice and build the site again. "
                f'When its marks are final, you can publish it with solutions = ["{name}"].',
            )


def require_known(setting: str, names: Iterable[str], known: Collection[str], kind: str) -> None:
    for name in names:
        if name not in known:
            advice = did_you_mean(name, known) if known else "The course has none."
            refuse(f"{setting} names {name}, which is not {kind}.", advice)


def refuse(cause: str, next_step: str) -> NoReturn:
    raise UserError(f"In the [site] section of course.toml, {cause}", next_step) from None
