"""A marker who uses the desk as its page does, and a server that a test can stop and start."""

import asyncio
import json
import queue
import threading
from contextlib import suppress
from urllib.parse import urlsplit

from pydantic import validate_call
from typer.testing import CliRunner

from autograder.cli.app import app
from autograder.desk.api import Desk
from autograder.desk.server import serve
from tests.grading.helper import EXERCISE, edit, regrade

PLOT, WRITTEN = "fit_plot", "results_sentence"
ROSTER = """ID,Name,Email
s4001,Ana Rivera,arivera@example.org
s4002,Sample Two,
s4003,Sample Three,
s4004,Sample Four,
s4005,Sample Five,
s4006,Sam Six,
"""
MARKUP = (
    "It is **bold**. </script><script>window.ran = 1</script> <img src=x onerror='window.ran = 2'> "
    "[link](javascript:window.ran=3) [site](https://example.org) ![picture](/called-by-markup)"
)


class Marker:
    """Keeps what it last saw until it is told to `reload`."""

    def __init__(self, desk):
        self.desk = desk
        self.reload()

    def ask(self, request, **fields):
        return json.loads(json.dumps(validate_call(getattr(self.desk, request))(**fields)))

    def reload(self):
        self.listing = self.ask("listing")
        self.codes = {name.split()[0]: code for code, name in self.ask("names").items()}
        self.questions = {question["name"]: question for question in self.listing["questions"]}
        return self

    def row(self, student, name=WRITTEN):
        return next(row for row in self.questions[name]["rows"] if row["code"] == self.codes[student])

    def answer(self, student, name=WRITTEN):
        return self.ask("answers", question=name, codes=[self.codes[student]])[self.codes[student]]

    def change(self, student, name=WRITTEN, **news):
        if name in self.questions:
            question, row = self.questions[name], self.row(student, name)
        else:
            question = self.result(student)[name]
            row = question["row"]
        seen = {key: question[key] for key in ("basis", "points")} | {
            key: row[key] for key in ("code", "version")
        }
        return seen | {
            "question": name,
            "before": row["mark"],
            "after": row["mark"] | {"outdated": False} | news,
        }

    def give(self, student, name=WRITTEN, **news):
        """Gives the reason for a refusal."""
        change = self.change(student, name, **news)
        (refusal,) = self.ask("save", changes=[change], how="marked")
        if not refusal and name in self.questions:
            self.row(student, name)["mark"] = change["after"]
        return refusal

    def result(self, student):
        return {each["name"]: each for each in self.ask("student", code=self.codes[student])["questions"]}

    def set_rubric(self, items, name=WRITTEN):
        changed = self.ask("rubric", question=name, basis=self.questions[name]["basis"], items=items)
        self.reload()
        return changed


class Server:
    def __init__(self, course):
        self.course, self.port, self._thread = course, 0, None

    def start(self):
        started = queue.Queue()

        async def run():
            loop, task = asyncio.get_running_loop(), asyncio.current_task()
            self._cancel = lambda: loop.call_soon_threadsafe(task.cancel)
            with suppress(asyncio.CancelledError):
                await serve(
                    {EXERCISE: Desk(self.course.root, EXERCISE, "cai")}, EXERCISE, self.port, started.put
                )

        self._thread = threading.Thread(target=lambda: asyncio.run(run()), daemon=True)
        self._thread.start()
        self.address = started.get(timeout=60)
        self.port = urlsplit(self.address).port

    def stop(self):
        if self._thread.is_alive():
            self._cancel()
            self._thread.join()


def clinreg(*arguments, status=0):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def reweight(course, points):
    edit(
        course.settings_file,
        '.csv"\n',
        f'.csv"\n[exercises.{EXERCISE}]\npoints = {{ {WRITTEN} = {points} }}\n',
    )
    regrade(course)
