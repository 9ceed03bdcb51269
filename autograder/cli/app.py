"""Gathers the commands, and turns the errors a user can mend into plain messages."""

import atexit
import gc
import importlib
import io
import os
import sys
from typing import Any

import typer
from typer.core import TyperGroup

from autograder import cli
from autograder.errors import UserError

# The modules of commands, in the order in which a course needs them. `--help` lists them so.
_MODULES = (
    "demo",
    "course",
    "grade",
    "who",
    "mark",
    "feedback",
    "export",
    "new",
    "authoring",
    "update_key",
    "book",
)


class _PlainErrors(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except UserError as error:
            cause, next_step = error.cause, error.next_step
        except BrokenPipeError:
            raise
        except OSError as error:
            cause = f"{error.strerror or error}" + (f": {error.filename}" if error.filename else "")
            next_step = "Check the path, its permissions and the free disk space, then run the command again."
        typer.secho(f"Error: {cause}", fg="red", err=True)
        typer.echo(next_step, err=True)
        raise typer.Exit(1)


app = typer.Typer(
    cls=_PlainErrors,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


@app.callback()
def main() -> None:
    """Regression in Clinical Research: build the book, release exercises and grade a class.

    Start with `clinreg demo`, then `clinreg init` for a course of your own.
    """
    for stream in (
        sys.stdout,
        sys.stderr,
    ):  # Windows redirects in a code page that lacks most names' letters.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # The models are small, and BLAS threads that wait for work would take cores from the notebooks.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # Looking for them reads every installed package.
    # Looking for garbage among the libraries' own objects, as they load and at exit, takes a tenth of a command.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


for module in _MODULES:
    for command in importlib.import_module(f"{cli.__name__}.{module}").COMMANDS:
        app.command(short_help=command.__doc__.partition("\n")[0])(command)
