"""The lines that hold shared words, cut into the parts that are shared and those that are not."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from autograder.copying.wording import Span, Text

MOST_LINES = 80
FEWEST_IN_LINE = 3  # A run often starts with the last word or two of the line before.
LONGEST_LINE = 2000

Line = tuple[tuple[str, bool], ...]


def excerpt(text: Text, spans: Iterable[Span]) -> tuple[Line, ...]:
    shared = {word for first, last in spans for word in range(first, last + 1)}
    stretches: dict[int, list[list[int]]] = defaultdict(list)
    in_line = Counter(text.places[word][0] for word in shared)
    for word in sorted(word for word in shared if in_line[text.places[word][0]] >= FEWEST_IN_LINE):
        line, start, stop = text.places[word]
        if stretches[line] and word - 1 in shared:
            stretches[line][-1][1] = stop
        else:
            stretches[line].append([start, stop])
    return tuple(
        _cut(text.lines[line][:LONGEST_LINE], each) for line, each in list(stretches.items())[:MOST_LINES]
    )


def _cut(line: str, stretches: list[list[int]]) -> Line:
    edges = [0, *(edge for stretch in stretches for edge in stretch), len(line)]
    parts = ((line[edges[at] : edges[at + 1]], at % 2 == 1) for at in range(len(edges) - 1))
    return tuple(part for part in parts if part[0])
