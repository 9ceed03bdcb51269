"""Says what became of each file of a download, and whose work it changed."""

from collections.abc import Collection, Mapping, Sequence

from autograder.downloads.attempts import Attempt, File
from autograder.downloads.records import FileOutcome
from autograder.gradebook.work import Work


def fates(
    arrived: Sequence[tuple[int, Sequence[File]]],
    attempts: Mapping[int, Attempt],
    before: Mapping[str, Work],
    works: Mapping[str, Work],
    decided: Collection[int],
) -> tuple[list[FileOutcome], list[str], list[str]]:
    """Takes each attempt's number and files. Also gives the works replaced, and those newer than what came."""

    def counted(work: Work) -> File:
        files = attempts[work.attempt].files
        return next((file for file in files if file.digest == work.digest), files[0])

    work_with = {number: work for work in works.values() if work.members for number in work.attempts}
    outcomes, with_work, with_counted = [], [], set()
    for number, files in arrived:
        work = work_with[number]
        outcomes += [_fate(file, counted(work), work, number == work.attempt) for file in files]
        if number not in decided and any(not file.found.problem for file in files):
            with_work.append(work.key)
        if any(file.content == counted(work).content for file in files):
            with_counted.add(work.key)
    replaced = [
        key
        for key in sorted(with_counted & before.keys())
        if counted(before[key]).content != counted(works[key]).content
    ]
    return outcomes, replaced, [key for key in dict.fromkeys(with_work) if key not in with_counted]


def _fate(file: File, counted: File, work: Work, came_together: bool) -> FileOutcome:
    held = "" if work.accepted else work.held
    if file.is_refused:
        return FileOutcome(file.path, "refused", file.found.problem)
    if work.dismissed:
        return FileOutcome(file.path, "ignored", "was dismissed")
    if came_together and (file.path, file.digest) == (counted.path, counted.digest):
        return FileOutcome(file.path, "held" if held else "chosen", held)
    if file.found.problem:
        return FileOutcome(file.path, "ignored", file.found.problem)
    if file.content == counted.content:
        return FileOutcome(file.path, "ignored", f"has the same work as {counted.name}")
    if held and came_together:
        return FileOutcome(file.path, "held", held)
    return FileOutcome(file.path, "superseded", f"gives way to {counted.name}")
