"""A cell's outputs, from a saved file or from a run, cut down to valid text and pictures."""

import re
from typing import Any

from autograder.record.reading import without_records

Output = dict[str, Any]

LEFT_OUT = {"output_type": "stream", "name": "stderr", "text": "\n[More output was left out.]\n"}
_TEXT_TYPES = ("text/plain", "text/html", "text/markdown", "text/latex", "image/svg+xml")
_IMAGE_TYPES = ("image/png", "image/jpeg")
_BASE64 = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=\r\n"
_COLOURS = re.compile(r"\x1b\[[\d;]*m")


def clean_output(output: Any, count: int | None) -> Output | None:
    """None for what is no output. Scripts, widgets and records are dropped."""
    match output:
        case {"output_type": "stream", "name": "stdout" | "stderr" as name, "text": text}:
            return {"output_type": "stream", "name": name, "text": text_of(text)}
        case {"output_type": "error", "ename": name, "evalue": message, "traceback": list(lines)}:
            traceback = [_COLOURS.sub("", text_of(line)) for line in lines]
            return error_output(text_of(name), text_of(message), traceback)
        case {"output_type": "display_data", "data": dict(data)}:
            return {"output_type": "display_data", "data": _media(data), "metadata": {}}
        case {"output_type": "execute_result", "data": dict(data)}:
            kind = "execute_result"
            return {"output_type": kind, "data": _media(data), "metadata": {}, "execution_count": count}
    return None


def error_output(name: str, message: str, traceback: list[str]) -> Output:
    return {"output_type": "error", "ename": name, "evalue": message, "traceback": traceback}


def is_picture(output: Output) -> bool:
    return any(kind.startswith("image/") for kind in output.get("data", ()))


def text_of(value: object) -> str:
    """A notebook stores a text whole or as a list of lines."""
    text = value if isinstance(value, str) else ""
    if isinstance(value, list):
        text = "".join(line for line in value if isinstance(line, str))
    # Half of a surrogate pair is legal JSON but cannot be written to a file.
    return text if text.isascii() else text.encode(errors="replace").decode()


def _media(data: dict[str, Any]) -> dict[str, str]:
    media = {kind: text_of(data[kind]) for kind in (*_TEXT_TYPES, *_IMAGE_TYPES) if kind in data}
    if "text/html" in media:
        media["text/html"] = without_records(media["text/html"])
    return {
        kind: text
        for kind, text in media.items()
        if text and (kind in _TEXT_TYPES or not text.encode().translate(None, _BASE64))
    }
