"""One student's whole result, as a regrade request needs it."""

from dataclasses import asdict

from autograder.desk.classroom import Classroom
from autograder.desk.contents import Json
from autograder.desk.listing import basis_of, row
from autograder.gradebook.marksheet import MarkSheet


def names(room: Classroom) -> dict[str, str]:
    """By code. Only this and the held work tell the browser who anybody is."""
    people = {
        key: [(each.student_id, each.name) for each in authors] for key, authors in room.authors.items()
    }
    people |= {key: [(sender.own_id, sender.name)] for key, sender in room.dismissed.items()}
    return {
        code: "; ".join(" ".join(dict.fromkeys(filter(None, person))) for person in people[key])
        for code, key in room.keys.items()
        if people.get(key)
    }


def whole_result(room: Classroom, sheet: MarkSheet, code: str) -> Json:
    work = room.work(code)
    marks = room.marks[work.work_key]
    return {
        "authors": [
            {"id": author.student_id, "name": author.name, "total": author.total, "penalty": author.penalty}
            for author in room.authors[work.work_key]
        ],
        "maximum": room.results.total_max,
        "notes": work.notes,
        "questions": [
            {
                "name": name,
                "label": question.label,
                "points": question.points,
                "basis": basis_of(question, room.rubrics.get(name)),
                "score": work.marks[name].score,
                "verdict": (verdict := work.marks[name].verdict) and asdict(verdict),
                "automatic": verdict and round(verdict.credit * question.points, 6),
                "row": row(room, code, name),
                "history": [asdict(event) for event in sheet.events(work.work_key, name, marks[name])],
            }
            for name, question in room.questions.items()
        ],
    }
