"""Tells an attempt that is already on record from a new one, when downloads overlap."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from autograder.downloads.attempts import Attempt


class Repeats:
    """Numbers the attempts of one download."""

    def __init__(self, on_record: Iterable[Attempt]) -> None:
        self._by_signature: dict[object, Attempt] = {}
        self._by_sender: dict[str, list[Attempt]] = defaultdict(list)
        self._number = self._arrival = 0
        for attempt in on_record:
            self._number, self._arrival = (
                max(self._number, attempt.number),
                max(self._arrival, attempt.arrival),
            )
            if not attempt.supplied:
                self._by_signature[_signature(attempt)] = attempt
                self._by_sender[attempt.upload.sender.key].append(attempt)

    def has(self, attempt: Attempt) -> bool:
        return self._known(attempt) is not None

    def place(self, attempt: Attempt) -> Attempt:
        """The attempt on record, with anything newer that the platform says; or this one, numbered."""
        known = self._known(attempt)
        if known is None or self._went_back(attempt, known):
            self._number += 1
            return replace(attempt, number=self._number, arrival=self._arrival_of(attempt))
        hides_the_name = attempt.upload.sender.anonymous and not known.upload.sender.anonymous
        if known.format_1 or hides_the_name or "" < attempt.packed_at < known.packed_at:
            return known
        # Its files keep their first names, which are their names in originals/.
        names = {file.digest: file.upload_name for file in attempt.files}
        files = tuple(
            replace(file, upload_name=names.get(file.digest, file.upload_name)) for file in known.files
        )
        return replace(
            known, upload=attempt.upload, files=files, packed_at=max(known.packed_at, attempt.packed_at)
        )

    def _arrival_of(self, attempt: Attempt) -> int:
        """A Moodle zip that is graded out of turn goes before the newer zips."""
        if attempt.upload.sender.platform == "moodle":
            theirs = self._by_sender[attempt.upload.sender.key]
            if newer := [old.arrival for old in theirs if "" < attempt.packed_at < old.packed_at]:
                return min(newer) - 1
        return self._arrival + 1

    def _known(self, attempt: Attempt) -> Attempt | None:
        upload = attempt.upload
        known = self._by_signature.get(_signature(attempt))
        # Canvas keeps a file's number when it reveals who sent it.
        if known is None and upload.sender.platform == "canvas" and upload.order:
            known = self._by_signature.get(_signature(attempt, anonymous=True))
            known = known or (self._revealed(attempt) if upload.sender.anonymous else None)
        for old in self._by_sender.get(upload.sender.key, ()) if known is None else ():
            is_later = upload.order is not None and upload.order > (old.upload.order or 0)
            if old.format_1 and attempt.digests and attempt.digests <= old.digests and not is_later:
                return old
        return known

    def _revealed(self, attempt: Attempt) -> Attempt | None:
        wanted = _signature(attempt, anonymous=True)
        same_number = (old for old in self._by_signature.values() if old.upload.order == attempt.upload.order)
        return next((old for old in same_number if _signature(old, anonymous=True) == wanted), None)

    def _went_back(self, attempt: Attempt, known: Attempt) -> bool:
        """Moodle gives no order. An earlier file counts again if it comes in a newer zip than the later one did."""
        since = [old for old in self._by_sender[attempt.upload.sender.key] if old.arrival > known.arrival]
        is_newer = all("" < old.packed_at < attempt.packed_at for old in since)
        return attempt.upload.sender.platform == "moodle" and bool(since) and is_newer and not known.format_1


def _signature(attempt: Attempt, anonymous: bool = False) -> object:
    upload, sender = attempt.upload, attempt.upload.sender
    # A Gradescope submission keeps its folder when its members change.
    whose = upload.name if sender.platform == "gradescope" else sender.key
    if sender.platform == "canvas" and upload.order and (anonymous or sender.anonymous):
        whose = ""
    return whose, upload.order, frozenset(file.digest or file.name for file in attempt.files)
