"""The manual points only at what the project has, and lists every command and setting."""

import re
from pathlib import Path

import pytest
from typer.main import get_command

from autograder.cli.app import app
from autograder.course.settings import ExerciseSettings, Settings

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
# Folders that only the project has. Others, such as exercises/, are also in a course.
PROJECT_PATH = re.compile(r"(?<![\w/])(?:\.ci|\.github|autograder|benchmarks|container|tests)/[\w./-]*\w")
COMMANDS = get_command(app).commands


def options_of(name):
    names = {option for param in COMMANDS[name].params for option in param.secondary_opts or param.opts}
    return {option for option in names if option.startswith("--")}


def commands_in(page):
    """Each command that the page names, with the options that follow it."""
    found = re.findall(r"(?m)(?:^|`)clinreg ([a-z][\w-]*)([^`#\n]*)", page.read_text(encoding="utf-8"))
    return [(name, set(re.findall(r"--[\w-]+", rest)) - {"--help"}) for name, rest in found]


def prose(page):
    return re.sub(r"(?ms)^(`{3,}).*?^\1$", "", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_and_path_leads_somewhere(page):
    for link in re.findall(r"\]\((?!\w+:)([^)]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link
    for path in PROJECT_PATH.findall(page.read_text(encoding="utf-8")):
        assert (ROOT / path).exists(), path


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_and_option_exists(page):
    for name, options in commands_in(page):
        assert options <= options_of(name), name


def test_the_list_of_commands_is_whole():
    listed = commands_in(ROOT / "docs/commands.md")
    for command in COMMANDS:
        rows = [options for name, options in listed if name == command]
        assert rows, command
        assert set().union(*rows) == options_of(command), command


def test_the_list_of_settings_is_whole():
    text = (ROOT / "docs/course-folder.md").read_text(encoding="utf-8")
    assert {*Settings.model_fields, *ExerciseSettings.model_fields} <= set(re.findall(r"`\[?(\w+)", text))


def test_the_readme_leads_to_every_page():
    linked = re.findall(r"\(docs/([\w-]+\.md)", (ROOT / "README.md").read_text(encoding="utf-8"))
    assert set(linked) == {page.name for page in ROOT.glob("docs/*.md")}
