"""Checks what has arrived against the course: a wrong download, another sitting's notebook, an id that moved."""

from dataclasses import replace
from pathlib import Path

from autograder.course.files import digest_of
from autograder.course.folder import Course
from autograder.downloads.attempts import Attempt, File
from autograder.downloads.collect import Download
from autograder.downloads.repeats import Repeats
from autograder.errors import UserError
from autograder.people.directory import Finder, distinct
from autograder.people.ids import id_key
from autograder.people.sender import Sender

_OWN_FOLDERS = ("autograded", "exercises", "feedback", "originals", "records", "release", "source")


def refuse_own_folders(course: Course, path: Path) -> None:
    place, root = path.resolve(), course.root
    if root.is_relative_to(place) or place in (root / name for name in _OWN_FOLDERS):
        raise UserError(
            f"{place} holds the course's own files, not a download.",
            "Give the platform's zip, or a folder with nothing but submissions in it.",
        )


def refuse_if_misplaced(exercise_id: str, path: Path, download: Download) -> None:
    """Next week's download would pass for a failed resubmission by the whole class."""
    senders = {attempt.upload.sender.key for attempt in download.attempts}
    files = [(attempt.upload.sender.key, file) for attempt in download.attempts for file in attempt.files]
    with_work = {sender for sender, file in files if not file.found.problem}
    strays = {
        sender: file for sender, file in files if file.found.is_other_exercise and sender not in with_work
    }
    if len(strays) > max(2, len(senders) / 2):
        raise UserError(
            f"{path} does not seem to be the download for {exercise_id}: {len(strays)} of "
            f"{len(senders)} students sent other work. For example, {next(iter(strays.values())).complaint!r}",
            "Nothing was taken from it. Check the exercise's id and the path. "
            f"To grade one student's file even so: clinreg accept {exercise_id} STUDENT FILE",
        )


def unless_for_other_sitting(course: Course, exercise_id: str, attempt: Attempt) -> Attempt:
    """An exercise and its resit have the same questions, so only the notebook's own word tells them apart."""

    def checked(file: File) -> File:
        if file.found.exercise_id not in course.settings.other_sittings(exercise_id):
            return file
        problem = f"is the notebook for {file.found.exercise_id}, which has other data"
        next_step = f"Ask the student for their {exercise_id} notebook."
        return replace(
            file, found=replace(file.found, problem=problem, next_step=next_step, is_other_exercise=True)
        )

    return replace(attempt, files=tuple(map(checked, attempt.files)))


def unless_id_passed_on(attempt: Attempt, repeats: Repeats, finder: Finder) -> Attempt:
    """New work under an id that the roster has given to someone else since this exercise last saw it."""
    sender = attempt.upload.sender
    link = finder.directory.links.get(sender.key)
    if not (link and sender.label and link.person and finder.formerly(sender.label)):
        return attempt
    holder = finder.listed.find(sender.label)
    if holder is None or holder.key == link.person or repeats.has(attempt):
        return attempt
    return replace(attempt, upload=attempt.upload.changed(sender=sender.contested_with(holder.key)))


def unless_name_is_shared(attempt: Attempt, repeats: Repeats, finder: Finder) -> Attempt:
    """A loose file such as homework.ipynb, when one of that name has come before, perhaps from someone else."""
    sender, typed = attempt.upload.sender, distinct(attempt.typed_ids)
    link = finder.directory.links.get(sender.key)
    if sender.platform != "flat" or link is None or repeats.has(attempt) or finder.listed.find(sender.label):
        return attempt
    if {id_key(text) for text in (sender.label, *typed)} & set(link.typed):
        return attempt
    if link.typed and typed:
        account = typed[0]
    elif (
        sender.anonymous
        or link.evidence == "instructor"
        or (finder.listed.students and link.evidence == "none")
    ):
        account = f"{sender.account}-{digest_of(sorted(attempt.contents))[:6]}"
    else:
        return attempt
    apart = Sender("flat", account, anonymous=True).within(sender.exercise)
    return replace(attempt, upload=attempt.upload.changed(sender=apart), is_nameless=not typed)
