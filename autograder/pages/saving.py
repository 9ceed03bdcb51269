"""Makes room for pages, in place of nothing but unchanged pages of ours."""

from collections.abc import Collection
from pathlib import Path

from autograder.course.folder import Course
from autograder.course.outputs import Outputs, Say, set_aside


def make_room(
    course: Course, outputs: Outputs, paths: Collection[Path], say: Say, old: Collection[Path] = ()
) -> None:
    """Stops unless all of `paths` may be written. Those of the `old` files that are our pages are taken away."""
    # An earlier version kept no record of its pages.
    earlier = set() if outputs.has_record else set(filter(_looks_like_ours, {*paths, *old}))
    outputs.require_replaceable(path for path in paths if path not in earlier)
    set_aside(course, sorted(earlier), say)
    for path in filter(outputs.is_ours, old):
        path.unlink()


def _looks_like_ours(path: Path) -> bool:
    return path.is_file() and b'<main class="clinreg">' in path.read_bytes()
