"""One student's feedback page."""

from dataclasses import dataclass, replace

from autograder.feedback.work import Work, read_cells, work_in
from autograder.gradebook.missed import ItemResult, ItemResults
from autograder.gradebook.records import Question
from autograder.gradebook.results import Mark, Results, StudentResult
from autograder.judge.verdict import Verdict
from autograder.pages.templating import load_template

HEADLINES = {
    "right": "Right",
    "partial": "Partly right",
    "wrong": "Not right",
    "malformed": "Wrong form",
    "missing": "No answer",
}


@dataclass(frozen=True)
class Answer:
    """What the page may say about one question. The rubric and the right value are here only if revealed."""

    name: str
    label: str
    points: float
    score: float | None
    tone: str
    headline: str
    verdict: Verdict | None
    is_choice: bool
    is_overridden: bool
    comment: str
    items: tuple[ItemResult, ...]


@dataclass(frozen=True)
class Page:
    """`fragment` is the page without its frame, for showing inside a notebook."""

    whole: str
    fragment: str


def feedback_page(
    results: Results, student: StudentResult, reveal: bool = False, items: ItemResults | None = None
) -> Page:
    """A held student's page says only that there is no mark yet: the reason may name a classmate."""
    marked = [question for question in results.questions if question.name in student.marks]
    shown = items.get(student.work_key, {}) if items and reveal else {}
    answers = [_answer(q, student.marks[q.name], reveal, shown.get(q.name, ())) for q in marked]
    work = (
        work_in(read_cells(student.notebook, results.exercise_id)) if answers and student.notebook else Work()
    )
    template = load_template("autograder.feedback", "feedback.html")
    whole = template.render(
        title=results.title,
        book_url=results.book_url,
        total_max=results.total_max,
        student=replace(student, notes=(), marks={}),
        answers=answers,
        earned=sum(answer.score or 0 for answer in answers),
        waiting=sum(answer.points for answer in answers if answer.score is None),
        work=work,
        reveal=reveal,
    )
    return Page(whole, whole.partition("<body>")[2].rpartition("</body>")[0])


def _answer(question: Question, mark: Mark, reveal: bool, items: tuple[ItemResult, ...]) -> Answer:
    verdict = (
        mark.verdict if reveal or not mark.verdict else replace(mark.verdict, expected="", expected_text="")
    )
    score = None if mark.outdated else mark.score  # That mark was given for an earlier answer.
    is_overridden = bool(verdict and mark.by_hand and not mark.outdated)
    if score is None:
        tone, headline = "waiting", "Not marked yet"
    elif verdict and verdict.follows and not is_overridden:
        tone, headline = "right", "Follows from an earlier slip"
    elif verdict and not is_overridden:
        tone, headline = verdict.status, HEADLINES[verdict.status]
    else:
        tone = "right" if score >= question.points else "partial" if score > 0 else "wrong"
        headline = "Marked by hand"
    return Answer(
        question.name,
        question.label,
        question.points,
        score,
        tone,
        headline,
        verdict,
        is_choice=question.kind == "choice",
        is_overridden=is_overridden,
        comment="" if mark.outdated else mark.comment,
        items=tuple(item for item in items if item.points > 0 or (item.points and item.missed)),
    )
