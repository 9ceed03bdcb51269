"""Arranges R work as the cells of the released nbgrader notebook, so that marking need not know its language.

Code keeps the student's order. Prose that the student added goes to the written answer that it stands beside.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby
from operator import itemgetter

from autograder.exercise import r_code
from autograder.notebooks.layout import WRITTEN_STUB, Slot
from autograder.r.parts import Part

_ONLY_CHECKS = re.compile(r"(?:\s*(?:(?:check|hint|ready|progress)\([\w\s\"',]*\)|#.*))*+\s*")
_LOADER = re.compile(
    r'\A# Run this chunk first.*\nif \(is.null\(getOption\("clinreg.*\n(?:  .*\n)++\}\)$', re.M
)
_SHORTEST_PIECE = 12

Cell = tuple[str, Part]


class Arranger:
    """`earlier_prose` is what earlier releases said, which is not the student's writing either."""

    def __init__(self, slots: list[Slot], earlier_prose: Iterable[str] = ()) -> None:
        self._slots = [slot for slot in slots if slot.role != "check"]
        self._code = {slot.id: slot for slot in self._slots if slot.role not in ("text", "written")}
        self._written = [slot.id for slot in self._slots if slot.role == "written"]
        self._blanked = {name: r_code.blanked(slot.source) for name, slot in self._code.items()}
        prose = {slot.id: slot.source for slot in self._slots if slot.role == "text"}
        comments = re.findall(r"#.*", "\n".join(self._blanked.values()))
        prose[""] = "\n".join([*earlier_prose, *comments, WRITTEN_STUB])
        self._letters = {name: _letters(text) for name, text in prose.items()}
        self._lines = {line: name for name, text in reversed(prose.items()) for line in text.split("\n")}
        # A prompt and its written answer follow each other.
        self._beside = {name: name for name in self._written} | {
            before.id: slot.id
            for before, slot in zip(self._slots, self._slots[1:], strict=False)
            if slot.role == "written" and before.role == "text"
        }

    def arrange(self, parts: list[Part]) -> list[Cell]:
        """Each cell's id and contents. Every released part is there once, and the student's own have no id."""
        named = self._name_chunks(parts)
        cells: list[Cell] = []
        words: dict[str, list[str]] = {name: [] for name in (*self._written, "")}
        place = ""
        for at, part in enumerate(parts):
            if part.kind == "code":
                part = replace(part, text=_LOADER.sub("", part.text, count=1).strip("\n"))
                if at in named or not (_ONLY_CHECKS.fullmatch(part.text) or part.label.startswith("packed")):
                    cells.append((named.get(at, ""), part))
                    place = named.get(at, place)
            elif part.kind == "written" and part.label in words:
                place = part.label
                words[place].append(part.text.replace(WRITTEN_STUB, ""))
            else:
                for name, text in self._passages(part.text):
                    if name is None:
                        words[self._beside.get(place, "")].append(text)
                        cells += [] if place in self._beside else [("", Part("prose", text))]
                    elif name:
                        place = name
        return self._complete(cells, words)

    def _name_chunks(self, parts: list[Part]) -> dict[int, str]:
        """By their labels, or else by the names that they set."""
        chunks = {at: part for at, part in enumerate(parts) if part.kind == "code"}
        places = {part.label: at for at, part in reversed(chunks.items()) if part.label in self._code}
        for name, slot in self._code.items():
            if name in places:
                continue
            wanted = set(_sets(slot))
            for at, chunk in chunks.items():
                is_it = chunk.text == slot.source or wanted.intersection(r_code.assigned_names(chunk.text))
                if is_it and chunk.runs and at not in places.values():
                    places[name] = at
                    break
        return {at: name for name, at in places.items()}

    def _passages(self, prose: str) -> list[tuple[str | None, str]]:
        """Runs of lines, each with the id of the released text that it is from, or None if it is the student's."""
        lines = prose.split("\n")
        names: list[str | None] = []
        for line in lines:
            names.append(self._source_of(line) if _letters(line) else names[-1] if names else "")
        runs = groupby(zip(names, lines, strict=True), key=itemgetter(0))
        return [(name, "\n".join(line for _, line in run)) for name, run in runs]

    def _source_of(self, line: str) -> str | None:
        """Editors wrap lines anew and rewrite the markup, so only the letters and digits are compared."""
        if line in self._lines:
            return self._lines[line]
        letters = _letters(line)
        holders = (name for name, text in self._letters.items() if letters in text)
        name = next(holders, None)
        if name is not None and len(letters) < _SHORTEST_PIECE and not self._letters[name].endswith(letters):
            return None
        return name

    def _complete(self, cells: list[Cell], words: dict[str, list[str]]) -> list[Cell]:
        """Adds the released prose, the written answers and any lost chunks, each in its released place."""
        present = {name for name, _ in cells}
        code = "\n".join(part.text for _, part in cells if part.kind == "code" and part.runs)
        before: dict[str, list[Cell]] = {}
        after: dict[str, list[Cell]] = defaultdict(list)
        waiting: list[Cell] = []
        last = ""
        for slot in self._slots:
            if slot.id in present:
                before[slot.id], waiting, last = waiting, [], slot.id
            elif slot.role == "written":
                own, elsewhere = ("\n\n".join(words[name]).strip() for name in (slot.id, ""))
                waiting.append((slot.id, Part("written", own or elsewhere or WRITTEN_STUB)))
            elif slot.role == "text":
                waiting.append((slot.id, Part("prose", slot.source)))
            elif slot.role in ("id", "given") and _is_needed(slot, code):
                after[last].append((slot.id, Part("code", slot.source)))
            else:
                waiting.append((slot.id, Part("code", self._blanked[slot.id], runs=False)))
        arranged = [
            (*before.get(name, ()), (name, part), *(after[name] if name else ())) for name, part in cells
        ]
        return [*after[""], *(cell for group in arranged for cell in group), *waiting]


def _is_needed(slot: Slot, code: str) -> bool:
    """Whether a lost chunk must be run, since no other chunk does its job."""
    first = next((line for line in slot.source.split("\n") if line and not line.startswith("#")), "")
    return {"student-id": "student_id", "data": "my_data("}.get(slot.id, first) not in code


def _sets(slot: Slot) -> Iterable[str]:
    """The names by which a chunk is known as this one."""
    return {"plot": [slot.id], "id": ["student_id"], "task": slot.answers}.get(slot.role, ())


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)
