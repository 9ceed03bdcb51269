"""Gathers a cell's outputs inside the child, in the notebook format and within the limits."""

import io
import json
import os
from typing import Any

from autograder.run.endings import Ending
from autograder.run.job import MARKED_MB, Limits

LEFT_OUT = "\n[More output was left out.]\n"


class Outputs:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        # The transcript is a file like any other, and must stay under the limit on file size.
        self._room = min(limits.output_mb << 20, limits.file_mb << 18)
        self._start_cell()

    def _start_cell(self) -> None:
        self._items: list[dict[str, Any]] = []
        self._displays: dict[str, list[dict[str, Any]]] = {}
        self._printed = self._picture_room = 0
        self._cut = self._clear_next = False

    def keep_pictures(self) -> None:
        """This cell's pictures get room of their own."""
        self._picture_room = MARKED_MB << 20

    def write(self, stream: str, text: str) -> None:
        room = min((self._limits.text_kb << 10) - self._printed, self._room)
        self._printed += len(text)
        if self._printed > self._limits.output_mb << 20:
            os._exit(Ending.OUTPUT)
        if len(text) > room:
            self._cut, text = True, text[: max(room, 0)]
        if text:
            if self._clear_next or not self._items or self._items[-1].get("name") != stream:
                self._append({"output_type": "stream", "name": stream, "text": []})
            self._items[-1]["text"].append(text)
            self._room -= len(text)

    def add(self, output: dict[str, Any], display_id: str | None = None) -> None:
        if self._fits(output):
            self._append(output)
            if display_id:
                self._displays.setdefault(display_id, []).append(output)

    def update(self, display_id: str, data: dict[str, Any]) -> None:
        for output in self._displays.get(display_id, ()):
            if self._fits(data):
                output["data"] = data

    def clear(self, wait: bool = False) -> None:
        self._clear_next = wait
        if not wait:
            self._items.clear()

    def take(self) -> list[dict[str, Any]]:
        """The finished outputs of this cell; what follows belongs to the next."""
        items = [{**item, "text": "".join(item["text"])} if "text" in item else item for item in self._items]
        if self._cut:
            items.append({"output_type": "stream", "name": "stderr", "text": LEFT_OUT})
        self._start_cell()
        return items

    def _fits(self, content: dict[str, Any]) -> bool:
        size = len(json.dumps(content, default=str, skipkeys=True))
        if size <= self._picture_room and "image/png" in content.get("data", ()):
            self._picture_room -= size
            return True
        if size > self._room:
            self._cut = True
            return False
        self._room -= size
        return True

    def _append(self, output: dict[str, Any]) -> None:
        if self._clear_next:
            self.clear()
        self._items.append(output)


class Stream(io.TextIOBase):
    """Stands in for `sys.stdout` or `sys.stderr`."""

    encoding = "utf-8"

    def __init__(self, name: str, outputs: Outputs) -> None:
        self.name = name
        self._outputs = outputs

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text)}")
        self._outputs.write(self.name, text)
        return len(text)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1 if self.name == "stdout" else 2

    def close(self) -> None:
        """Stays open, or one cell could silence all that follow."""
