"""Chooses the one notebook to grade from everything that a student handed in."""

from dataclasses import dataclass

from autograder.downloads.inspection import PRACTICE, Inspection
from autograder.downloads.records import Entry, Fate, Sender


@dataclass(frozen=True)
class Candidate:
    entry: Entry
    sender: Sender
    found: Inspection
    is_notebook: bool

    @property
    def complaint(self) -> str:
        return f"{self.entry.name} {self.found.problem}."


@dataclass(frozen=True)
class Choice:
    """`best` is the file to grade or, when `held`, the file that the trouble is best shown by."""

    best: Candidate
    held: str = ""
    notes: tuple[str, ...] = ()

    def fate_of(self, candidate: Candidate) -> tuple[Fate, str]:
        if candidate.entry.refusal:
            return "refused", candidate.entry.refusal
        if candidate is self.best:
            return ("held", self.held) if self.held else ("chosen", "")
        if candidate.found.problem:
            return "ignored", candidate.found.problem
        if candidate.found.work == self.best.found.work:
            return "ignored", f"has the same work as {self.best.entry.name}"
        return ("held", self.held) if self.held else ("superseded", f"is older than {self.best.entry.name}")


def choose(candidates: list[Candidate], exercise_id: str) -> Choice:
    worked = [candidate for candidate in candidates if not candidate.found.problem]
    if not worked:
        best = max(candidates, key=_closeness)
        return Choice(best, f"{best.complaint} {best.found.next_step}")

    latest = max(worked, key=_order)
    rivals = [c for c in worked if c.sender.order is None or _order(c) == _order(latest)]
    # Handing in the same work again must not make it late.
    same = [c for c in worked if c.found.work == latest.found.work]
    best = min(same, key=lambda c: (_order(c), len(c.entry.path)))
    if len({rival.found.work for rival in rivals}) > 1:
        names = ", ".join(dict.fromkeys(rival.entry.path for rival in rivals[:5]))
        return Choice(
            best,
            f"There are different worked copies, and nothing says which is later: {names}. "
            f"Ask the student which one counts; accepting it as it is grades {best.entry.path}.",
        )
    broken = [c for c in candidates if not c.found.is_readable and (c.is_notebook or c.entry.refusal)]
    later = [c for c in broken if _order(c) > _order(latest) and _was_meant_as_work(c)]
    if later:
        return Choice(
            best,
            f"The latest upload, {later[-1].entry.name}, {later[-1].found.problem}. "
            f"Ask the student for it again; accepting it as it is grades the earlier {best.entry.name}.",
        )
    return Choice(best, notes=_notes(best, candidates, exercise_id))


def _was_meant_as_work(candidate: Candidate) -> bool:
    return candidate.entry.name.lower().endswith((".ipynb", ".zip"))


def _order(candidate: Candidate) -> int:
    return -1 if candidate.sender.order is None else candidate.sender.order


def _closeness(candidate: Candidate) -> tuple[bool, ...]:
    found = candidate.found
    telling = bool(candidate.entry.refusal) or candidate.is_notebook
    is_receipt = candidate.entry.name.endswith(".txt")
    return found.problem == PRACTICE, telling and not found.is_readable, found.is_readable, not is_receipt


def _notes(best: Candidate, candidates: list[Candidate], exercise_id: str) -> tuple[str, ...]:
    notes = []
    others = [c for c in candidates if c is not best and (c.is_notebook or c.entry.refusal)]
    if others or not best.entry.name.endswith(f"{exercise_id}.ipynb") or ".zip/" in best.entry.path.lower():
        notes.append(f"Graded {best.entry.path}.")
    for other in others[:5]:
        if other.found.problem:
            notes.append(f"Left out: {other.complaint}")
        elif other.found.work != best.found.work:
            notes.append(f"Left out: {other.entry.name} is an earlier upload.")
    return tuple(notes)
