"""The desk's one page. Its scripts are inside it, so the same page works from a server and from a disk."""

import base64
import secrets
from importlib.resources import files

import msgspec

from autograder.desk.contents import Json
from autograder.pages.templating import load_template


def desk_page(title: str, start: Json) -> bytes:
    """`start` holds a marker's share under "pack", or else the exercises that the server offers."""
    scripts = (path for path in (files("autograder.desk") / "static").iterdir() if path.name.endswith(".js"))
    modules = {
        f"desk/{path.name}": f"data:text/javascript;base64,{base64.b64encode(path.read_bytes()).decode()}"
        for path in scripts
    }
    template = load_template("autograder.desk", "desk.html")
    nonce = secrets.token_urlsafe(18)
    page = template.render(title=title, is_pack="pack" in start, modules=modules, nonce=nonce).encode()
    # A pack can be a hundred megabytes, which Jinja would copy many times. With no "<", JSON cannot end its script.
    before, after = page.split(f"start-{nonce}".encode())
    return b"".join([before, msgspec.json.encode(start, enc_hook=str).replace(b"<", rb"\u003c"), after])
