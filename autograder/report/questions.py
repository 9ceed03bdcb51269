"""How hard each question was, and what went wrong in it."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from autograder.gradebook.records import Question
from autograder.gradebook.results import Mark, Results
from autograder.judge.verdict import Verdict

TELLING_DIGITS = 5  # Fewer digits than this can agree by chance somewhere in a large class.


@dataclass(frozen=True)
class Difficulty:
    """`share` is the mean share of the points among those marked; None when nobody is marked yet."""

    question: Question
    share: float | None
    outcomes: Counter[str]


@dataclass(frozen=True)
class Mistake:
    """`questions` lost marks for it. `followed` are those that it also changed, at no further cost."""

    name: str
    message: str
    lesson: str
    questions: tuple[Question, ...]
    students: tuple[str, ...]
    followed: tuple[Question, ...] = ()


@dataclass(frozen=True)
class Cluster:
    """One wrong answer that no known mistake explains. `right_for` are those whose data it would fit."""

    question: Question
    given: str
    students: tuple[str, ...]
    right_for: tuple[str, ...]


def difficulties(results: Results) -> list[Difficulty]:
    """The hardest first, then those that nobody has marked."""
    found = []
    for question in results.questions:
        marks = [student.marks[question.name] for student in results.students if student.marks]
        scores = [mark.score for mark in marks if mark.score is not None and not mark.outdated]
        share = statistics.fmean(scores) / question.points if scores else None
        found.append(Difficulty(question, share, Counter(_outcome(question, mark) for mark in marks)))
    return sorted(found, key=lambda difficulty: (difficulty.share is None, difficulty.share))


def _outcome(question: Question, mark: Mark) -> str:
    if mark.score is None or mark.outdated:
        return "waiting"
    if mark.verdict and not mark.by_hand:
        return mark.verdict.status
    return "right" if mark.score >= question.points else "partial" if mark.score > 0 else "wrong"


def _slips(results: Results) -> Iterator[tuple[str, Question, Verdict]]:
    """Every answer that lost marks. One that a marker has since given full marks did not."""
    for student in results.students:
        for question in results.questions:
            mark = student.marks.get(question.name)
            if (
                mark
                and mark.verdict
                and mark.verdict.status != "right"
                and _outcome(question, mark) != "right"
            ):
                yield student.student_id, question, mark.verdict


def common_mistakes(results: Results) -> list[Mistake]:
    """The commonest first. A student who repeats a mistake in several questions counts once."""
    groups = defaultdict(list)
    for student, question, verdict in _slips(results):
        if verdict.mistake:
            # The same letter means something else in each question.
            name = (
                f"{question.label}, wrong choice: {verdict.given_text or verdict.given}"
                if question.kind == "choice"
                else verdict.mistake
            )
            groups[name].append((student, question, verdict))
    later = defaultdict(set)
    for result in results.students:
        for name, mark in result.marks.items():
            if mark.verdict and mark.verdict.follows:
                later[result.student_id, mark.verdict.follows].add(name)
    mistakes = []
    for name, slips in groups.items():
        students, questions, verdicts = zip(*slips, strict=True)
        message, lesson = Counter((v.message, v.lesson) for v in verdicts).most_common(1)[0][0]
        changed = {other for student, question, _ in slips for other in later[student, question.name]}
        followed = tuple(question for question in results.questions if question.name in changed)
        mistakes.append(
            Mistake(
                name,
                message,
                lesson,
                tuple(dict.fromkeys(questions)),
                tuple(dict.fromkeys(students)),
                followed,
            )
        )
    return sorted(mistakes, key=lambda mistake: (-len(mistake.students), mistake.name))


def unexplained_clusters(results: Results) -> list[Cluster]:
    """Answers that several students share, or that are right for a classmate's data. The largest first."""
    groups = defaultdict(list)
    for student, question, verdict in _slips(results):
        if verdict.status in ("wrong", "malformed") and not verdict.mistake:
            groups[question, verdict.given].append(student)
    owners = defaultdict(list)
    for result in results.students:
        for name, mark in result.marks.items():
            if mark.verdict and sum(map(str.isdigit, mark.verdict.expected.lstrip("-0.("))) >= TELLING_DIGITS:
                owners[name, mark.verdict.expected].append(result.student_id)
    clusters = [
        Cluster(question, given, tuple(students), tuple(owners.get((question.name, given), ())))
        for (question, given), students in groups.items()
    ]
    notable = [cluster for cluster in clusters if len(cluster.students) > 1 or cluster.right_for]
    return sorted(notable, key=lambda cluster: -len(cluster.students))
