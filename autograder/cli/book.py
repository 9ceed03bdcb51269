"""The command that builds the website."""

from pathlib import Path
from typing import Annotated

import typer


def book(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the site.")] = Path("_build/html"),
    no_solutions: Annotated[
        bool,
        typer.Option(
            "--no-solutions",
            help="Leave out the exercises' solutions and answer checks.",
        ),
    ] = False,
    url: Annotated[
        str, typer.Option(help="The address the site will have, for links in downloaded notebooks.")
    ] = "",
    only: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PAGE", help="Preview one page or chapter, such as ch3/logistic. May be repeated."
        ),
    ] = None,
    pdf: Annotated[
        bool, typer.Option("--pdf", help="Also make a PDF and offer it on the site. Needs Chrome or Edge.")
    ] = False,
    repository: Annotated[
        str,
        typer.Option(
            metavar="OWNER/NAME", help="The site's repository on GitHub, for Colab and Binder links."
        ),
    ] = "",
    branch: Annotated[
        str,
        typer.Option(metavar="NAME", help="The branch of that repository that holds the built notebooks."),
    ] = "built-notebooks",
) -> None:
    """Build the book as a website.

    In a course folder, this builds the edition that [site] in course.toml describes. In a copy of the book's
    source, it builds that copy.
    """
    from rich.console import Console

    from autograder.site import build_site
    from autograder.site.origin import find_origin
    from autograder.site.pdf import PDF

    origin = find_origin(Path.cwd())
    typer.echo(f"Building {origin.description}.")
    with Console(stderr=True).status("Running the pages and building the site"):
        front_page = build_site(
            out,
            solutions=not no_solutions,
            url=url,
            only=only or (),
            root=origin.root,
            course=origin.course,
            pdf=pdf,
            repository=repository,
            branch=branch,
        )
    typer.echo(f"The site is ready. Open {front_page.as_uri()}")
    if pdf:
        typer.echo(f"The PDF is {out / PDF}")


COMMANDS = [book]
