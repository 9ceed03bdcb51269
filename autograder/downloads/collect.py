"""From a download to one submission for each student, with every file accounted for."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path

from autograder.downloads.choosing import Candidate, Choice, choose
from autograder.downloads.files import is_clutter, list_files
from autograder.downloads.identity import UNLISTED, Identity, Known, identify
from autograder.downloads.inspection import Inspection, describe_other_file, inspect
from autograder.downloads.layouts import find_senders, is_notebook
from autograder.downloads.records import Entry, FileOutcome, Intake, Sender, Submission
from autograder.errors import UserError
from autograder.limits import DEFAULT_LIMITS, IntakeLimits
from autograder.people.ids import id_key, safe_id
from autograder.people.roster import Roster
from autograder.repair.template import Template

_NAMELESS = "Nothing says whose {file} is. Rename it to the student's id and grade it again."


def collect(
    path: Path,
    exercise_id: str,
    template: Template,
    roster: Roster | None = None,
    *,
    known: Known | None = None,
    student: str = "",
    limits: IntakeLimits = DEFAULT_LIMITS,
) -> Intake:
    """Sorts out a zip, a folder or one file, reading one notebook at a time and changing nothing.

    `known` maps (platform, platform id) to the student ids already on record, which are kept.
    With `student`, everything under `path` is taken to be that student's.
    """
    path, roster = Path(path), roster or Roster()
    entries = list_files(path, limits)
    work = [entry for entry in entries if not is_clutter(entry)]
    if not work:
        raise UserError(f"There are no submissions in {path}.", "Give the platform's zip, or a folder.")

    @cache
    def look_at(entry: Entry, _which: int) -> Inspection:
        may_be_notebook = is_notebook(entry) or entry.name.lower().endswith(".json") or "." not in entry.name
        return (
            inspect(entry, template, limits)
            if may_be_notebook or entry.refusal
            else describe_other_file(entry)
        )

    # A zip may hold two files of one name and size, so an entry's value does not identify it.
    def found_in(entry: Entry) -> Inspection:
        return look_at(entry, id(entry))

    platform, senders = find_senders(work, path.name, exercise_id, roster, lambda e: found_in(e).typed_id)
    files = [FileOutcome(e.path, "", "ignored", "is made by the computer") for e in entries if is_clutter(e)]
    candidates = []
    for entry, sender in zip(work, senders, strict=True):
        if student and not (sender is None and platform == "nbgrader"):
            sender = (
                sender if sender and sender.platform != "flat" else Sender("flat", student, "", entry.name)
            )
        if sender:
            candidates.append(Candidate(entry, sender, found_in(entry), is_notebook(entry)))
        else:
            reason = entry.refusal or "is no student's work on this exercise"
            files.append(FileOutcome(entry.path, "", "refused" if entry.refusal else "ignored", reason))
    if not candidates:
        raise UserError(
            f"None of the {len(work)} files in {path} is a submission for {exercise_id}.",
            "Check the exercise's id and the path.",
        )

    people = {c.sender.platform_id for c in candidates if c.sender.platform not in ("flat", "folders")}
    if student and len(people) > 1:
        raise UserError(
            f"{path} holds the work of {len(people)} students.",
            f"Nothing was changed. Give only the file that is {student}'s.",
        )

    groups = [candidates] if student else _by_sender(candidates, roster)
    choices = [choose(group, exercise_id) for group in groups]
    if student:
        listed = roster.find(student)
        on_record = student in (known or {}).values()
        identities = [Identity(listed.id if listed and not on_record else safe_id(student), listed)]
    else:
        identities = identify([(c.best.sender, c.best.found.typed_id) for c in choices], roster, known or {})

    submissions = []
    for group, choice, identity in zip(groups, choices, identities, strict=True):
        if not student:
            choice = _unless_nameless(choice, identity, platform)
        submissions.append(_submission(group, choice, identity, roster))
        files += [FileOutcome(c.entry.path, identity.student_id, *choice.fate_of(c)) for c in group]
    submissions.sort(key=lambda submission: submission.student_id)
    seen = {submission.roster_id for submission in submissions}
    return Intake(
        platform,
        submissions=tuple(submission for submission in submissions if not submission.held),
        held=tuple(submission for submission in submissions if submission.held),
        files=tuple(sorted(files, key=lambda outcome: outcome.path)),
        missing=tuple(listed for listed in roster.students if listed.id not in seen),
        other_exercise=tuple(c.best.complaint for c in choices if c.best.found.is_other_exercise),
    )


def _by_sender(candidates: list[Candidate], roster: Roster) -> list[list[Candidate]]:
    typed_under: dict[str, set[str]] = defaultdict(set)
    for candidate in candidates:
        if candidate.sender.platform == "flat" and candidate.found.typed_id:
            typed_under[candidate.sender.platform_id].add(id_key(candidate.found.typed_id))
    groups: dict[tuple[str, str], list[Candidate]] = defaultdict(list)
    for candidate in candidates:
        sender, typed = candidate.sender, candidate.found.typed_id
        label = sender.platform_id
        # Loose files called "ex3_1 (1)" or "homework (2)" are told apart by the ids typed in them.
        if sender.platform == "flat" and (
            not label or (len(typed_under[label]) > 1 and not roster.find(label))
        ):
            label = typed or sender.upload_name
        elif sender.platform == "flat" and typed and not roster.find(label):
            # "week3_S042" is S042's, and so must "week4_S042" be.
            within = re.search(rf"(?<![^\W_]){re.escape(typed)}(?![^\W_])", label, re.IGNORECASE)
            label = within[0] if within else label
        groups[sender.platform, label].append(replace(candidate, sender=replace(sender, platform_id=label)))
    return list(groups.values())


def _unless_nameless(choice: Choice, identity: Identity, platform: str) -> Choice:
    sender = choice.best.sender
    if choice.held or sender.platform != "flat" or identity.student:
        return choice
    is_stray = platform != "flat" and not choice.best.found.typed_id
    if is_stray or sender.platform_id == sender.upload_name:
        return replace(choice, held=_NAMELESS.format(file=choice.best.entry.path))
    return choice


def _submission(group: list[Candidate], choice: Choice, identity: Identity, roster: Roster) -> Submission:
    best, listed = choice.best, identity.student
    unlisted = (UNLISTED,) if roster.students and not listed else ()
    return Submission(
        identity.student_id,
        name=(listed and listed.name) or best.sender.name,
        roster_id=listed.id if listed else "",
        sender=best.sender,
        notebook=best.entry if best.found.is_readable else None,
        digest=best.found.digest,
        files=tuple(candidate.entry for candidate in group),
        notes=choice.notes + unlisted,
        held=choice.held,
    )
