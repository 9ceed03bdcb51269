"""The closing words of a grading run: what happened, who needs attention, and what to do."""

import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from autograder.gradebook.results import StudentResult
from autograder.grading.pipeline import Report
from autograder.people.directory import Person
from autograder.wording import listed

_MOST_NAMES = 30
# Notes quote students' files and errors, which must not be able to steer the terminal.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def summary(report: Report, preview: bool = False) -> str:
    sections = [
        _overview(report),
        _changes(report, preview),
        _rules(report),
        _files(report),
        _held(report),
        _others(report),
    ]
    closing = ["This was a preview: no mark was changed."] if preview else list(_next_steps(report))
    paragraphs = [list(section) for section in sections] + [closing]
    return "\n\n".join("\n".join(map(_printable, lines)) for lines in paragraphs if lines)


def standing(student: StudentResult, total_max: float) -> str:
    line = f"{_who(student)}: {_state(student, total_max)}."
    return "\n".join(map(_printable, [line, *(f"  {note}" for note in student.notes)]))


def for_the_whole_group(members: Sequence[Person]) -> str:
    shown = ", ".join(member.shown for member in members)
    return _printable(f"This is a group's work, so it applies to every member: {shown}")


def _overview(report: Report) -> Iterator[str]:
    results = report.results
    counts: Counter[str] = Counter(student.status for student in results.students)
    words = {
        "graded": "graded",
        "needs_marking": "to mark by hand",
        "held": "held",
        "missing": "missing",
        "excused": "excused",
    }
    tally = ", ".join(f"{counts[status]} {text}" for status, text in words.items() if counts[status])
    yield f"{results.exercise_id}: {tally or 'no submissions'}."
    scores = [student.auto_score for student in results.students if student.auto_score is not None]
    if scores and results.auto_max:
        mean, least, most = sum(scores) / len(scores), min(scores), max(scores)
        yield f"Automatic marks: mean {mean:.1f} of {results.auto_max:g}, from {least:g} to {most:g}."
    if report.judged:
        unchanged = max(0, len(results.works) - report.judged)
        others = report.judged - report.read - report.run
        yield (
            f"Read from saved outputs: {report.read}. Notebooks run: {report.run}. "
            + (f"Judged without a run: {others}. " if others else "")
            + f"Unchanged: {unchanged}."
        )
    elif not report.offer:
        yield "Nothing was new, so no notebook was run."


def _rules(report: Report) -> Iterator[str]:
    if report.new_rules:
        yield "The rules have changed: this class was marked by another version of clinreg."
    if report.new_rules == "applied":
        yield "The whole class is now marked by the new rules."
    elif report.new_rules:
        yield from _changes(report.offer, preview=True) if report.offer else ()
        yield "No mark has been changed, and new work waits until everyone is marked by the same rules."
        yield f"To apply them to the whole class: clinreg grade {report.results.exercise_id} --new-rules"


def _changes(report: Report, preview: bool) -> Iterator[str]:
    old_max, new_max = report.before.total_max, report.results.total_max
    before = {student.student_id: student for student in report.before.students}
    lines = []
    for student in report.results.students:
        old = before.get(student.student_id)
        if old is None or old.status in ("missing", "excused"):
            if preview and student.work_key:
                lines.append(f"  {_who(student)}: new, {_state(student, new_max)}")
            continue
        scores = [{name: mark.score for name, mark in side.marks.items()} for side in (old, student)]
        if (old.status, scores[0]) == (student.status, scores[1]):
            continue
        line = f"  {_who(student)}: {_state(old, old_max)} -> {_state(student, new_max)}"
        if old.score_so_far is not None and student.score_so_far is not None:
            moved = [name for name in scores[0] | scores[1] if scores[0].get(name) != scores[1].get(name)]
            line += (
                f" ({student.score_so_far - old.score_so_far:+g}{': ' if moved else ''}{', '.join(moved)})"
            )
        lines.append(line)
    if lines:
        yield f"{'Would change' if preview else 'Changed'} ({len(lines)}):"
        yield from lines if preview else lines[:_MOST_NAMES]
        if not preview and len(lines) > _MOST_NAMES:
            yield f"  and {len(lines) - _MOST_NAMES} more."
    elif preview:
        yield "No one's marks would change."


def _files(report: Report) -> Iterator[str]:
    files = report.arrived.files
    if not files:
        return
    counts = Counter(outcome.fate for outcome in files)
    yield f"Files ({len(files)}): {', '.join(f'{count} {fate}' for fate, count in sorted(counts.items()))}."
    for outcome in files:
        if outcome.fate == "refused":
            yield f"  Refused: {outcome.path} {outcome.reason}"
    if report.arrived.file_list:
        yield f"What became of each is listed in {report.arrived.file_list}"


def _held(report: Report) -> Iterator[str]:
    exercise_id = report.results.exercise_id
    by_cause = defaultdict(list)
    for student in report.results.students:
        if student.status == "held":
            by_cause[student.holds].append(student)
    if not by_cause:
        return
    yield "Held, with no mark until you decide:"
    for (first, *further), students in list(by_cause.items())[:_MOST_NAMES]:
        yield f"  {_names([_who(student) for student in students])}: {first}"
        yield from (f"    Also: {reason}" for reason in further)
    if len(by_cause) > _MOST_NAMES:
        yield f"  and others. The notes of `clinreg export {exercise_id} --out marks.csv` give every reason."
    if any(student.person and student.person.doubt for held in by_cause.values() for student in held):
        yield "To see every sender who is in doubt, and the ways to settle them: clinreg who"
    example = shlex.quote(next(iter(by_cause.values()))[0].student_id)
    yield f"Their files are in originals/{exercise_id}/. For each student, one of these:"
    yield f"  clinreg accept {exercise_id} {example}        lets the work count as it is"
    yield f"  clinreg accept {exercise_id} {example} FILE   grades another file in its place"
    yield f"  clinreg dismiss {exercise_id} {example}       leaves it out"


def _others(report: Report) -> Iterator[str]:
    students = report.results.students

    def members(keys: list[str]) -> list[str]:
        wanted = set(keys)
        return [student.student_id for student in students if student.work_key in wanted]

    groups = {
        "Missing": [_who(s) for s in students if s.status == "missing"],
        "Late": [_who(s) + (f" (-{s.penalty:g})" if s.penalty else "") for s in students if s.late],
        "To mark again, because the answer has changed or markers disagree": [
            _who(s) for s in students if any(mark.outdated for mark in s.marks.values())
        ],
        "Typed an id that is not their own, and were marked on its data": [
            f"{_who(s)} as {s.typed_id}" for s in students if s.mistyped_id
        ],
        "Resubmitted": members(report.arrived.replaced),
        "Older than the work on record, which still counts unless you accept this file": members(
            report.arrived.older
        ),
    }
    yield from (f"{title} ({len(names)}): {_names(names)}" for title, names in groups.items() if names)
    yield from (f"Warning: {warning}" for warning in report.results.warnings)


def _next_steps(report: Report) -> Iterator[str]:
    exercise_id = report.results.exercise_id
    statuses = {student.status for student in report.results.students}
    if "needs_marking" in statuses:
        yield f"Next, mark the plots and written answers: clinreg mark {exercise_id}"
    elif "graded" in statuses:
        yield f"Next: clinreg feedback {exercise_id}, then clinreg export {exercise_id} --out marks.csv"


def _state(student: StudentResult, total_max: float) -> str:
    if student.score_so_far is None:
        return student.status
    return f"{student.score_so_far:g} of {total_max:g}" + ("" if student.status == "graded" else " so far")


def _who(student: StudentResult) -> str:
    return f"{student.student_id} ({student.name})" if student.name else student.student_id


def _names(names: list[str]) -> str:
    return listed(names, _MOST_NAMES)


def _printable(line: str) -> str:
    return _CONTROL.sub("?", line)
