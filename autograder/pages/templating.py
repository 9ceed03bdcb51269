"""Loads page templates. Every value is escaped unless `markup` has made it safe."""

from functools import cache

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined, Template

from autograder.exercise.lessons import lesson_title, lesson_url
from autograder.pages.markup import inline_markdown, markdown
from autograder.wording import counted, in_one_line, points


@cache
def load_template(package: str, name: str) -> Template:
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("autograder.pages")]),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"points": points, "counted": counted, "inline": inline_markdown}
    environment.filters |= {"markdown": markdown, "in_one_line": in_one_line}
    environment.filters["percent"] = "{:.0%}".format
    environment.globals.update(lesson_title=lesson_title, lesson_url=lesson_url)
    return environment.get_template(name)
