"""The desk's one page. Its scripts are inside it, so the same page works from a server and from a disk."""

import base64
import secrets
from importlib.resources import files

from autograder.desk.answers import Json
from autograder.pages.templating import load_template


def desk_page(title: str, start: Json) -> str:
    """`start` holds a marker's share under "pack", or else the exercises that the server offers."""
    scripts = (path for path in (files("autograder.desk") / "static").iterdir() if path.name.endswith(".js"))
    modules = {
        f"desk/{path.name}": f"data:text/javascript;base64,{base64.b64encode(path.read_bytes()).decode()}"
        for path in scripts
    }
    template = load_template("autograder.desk", "desk.html")
    return template.render(title=title, start=start, modules=modules, nonce=secrets.token_urlsafe(18))
