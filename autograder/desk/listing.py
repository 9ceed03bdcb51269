"""What the page starts from: each question with its rubric, and a line for each answer to it."""

from collections.abc import Collection, Mapping
from dataclasses import asdict

from autograder.course.files import digest_of
from autograder.desk.answers import without_links
from autograder.desk.classroom import Classroom
from autograder.desk.contents import Json
from autograder.exercise.rubric import read_rubric, without_checks
from autograder.gradebook.marksheet import HandMark
from autograder.gradebook.records import Question
from autograder.gradebook.rubrics import RubricInUse
from autograder.pages import markup


def listing(
    room: Classroom,
    summaries: Mapping[str, Mapping[str, Json]],
    only: Collection[tuple[str, str]] | None = None,
) -> Json:
    """`summaries` are by code, for the work that has been read. `only` has the codes and questions of one share."""
    rows: dict[str, list[Json]] = {name: [] for name in room.rubrics}
    for code in room.works:
        if names := [name for name in rows if only is None or (code, name) in only]:
            summary = summaries.get(code, {})
            for name in names:
                rows[name].append(row(room, code, name) | summary.get(name, {}))
    return {
        "id": room.id,
        "exercise": room.exercise_id,
        "title": room.results.title,
        "works": sorted(room.works if only is None else {code for code, _ in only}),
        "held": len(room.held),
        "questions": [_question(room, room.questions[name]) | {"rows": rows[name]} for name in rows],
    }


def held_work(room: Classroom) -> Json:
    return {
        "held": [
            {
                "code": room.code(key),
                "version": room.held_version(key),
                "reasons": work.holds,
                "typedId": work.typed_id,
                "isWhoInDoubt": bool(work.person and work.person.doubt),
            }
            for key, work in room.held.items()
        ],
        "dismissed": [{"code": room.code(key), "version": room.held_version(key)} for key in room.dismissed],
    }


def row(room: Classroom, code: str, name: str) -> Json:
    key = room.keys[code]
    version = room.version(key, name)
    returned = [
        {"marker": sent.marker, "mark": asdict(sent.mark), "forEarlier": sent.version != version}
        for sent in room.returned.get((key, name), {}).values()
        if sent.mark.is_given
    ]
    mark = room.marks[key].get(name, HandMark())
    return {"code": code, "version": version, "mark": dict(vars(mark)), "returned": returned}


def basis_of(question: Question, rubric: RubricInUse | None) -> str:
    """Names the scale and the rubric that a marker had in front of them."""
    return digest_of(question.points, rubric and [asdict(item) for item in rubric.items])[:16]


def _question(room: Classroom, question: Question) -> Json:
    rubric = room.rubrics[question.name]
    notes = read_rubric(question.rubric).notes
    if without_checks(rubric.source) != without_checks(question.rubric):
        notes = (
            "**The exercise's rubric was edited after marking began.** Marks still follow the items above. "
            f"Edit them here if you want the new one, which is:\n\n{without_checks(question.rubric)}"
        )
    prompt = without_links(markup.markdown(room.handout.prompts.get(question.name, "")))
    items = [asdict(item) | {"points": round(item.share * question.points, 9)} for item in rubric.items]
    return {
        "name": question.name,
        "label": question.label,
        "kind": question.kind,
        "points": question.points,
        "basis": basis_of(question, rubric),
        "prompt": prompt.replace("<h3>", "<h2>").replace("</h3>", "</h2>"),
        "notes": without_links(markup.markdown(notes)),
        "items": [item | {"html": markup.inline_markdown(item["text"])} for item in items],
    }
