"""The parts of an exercise in R, in order. A task, plot or written answer has the id of Python's cell."""

from collections import Counter
from dataclasses import replace

from autograder.exercise.blocks import Code, DataSlot, Text, Written
from autograder.exercise.loading import Exercise
from autograder.notebooks.layout import WRITTEN_STUB, Role, Slot, with_links

ID_CHUNK = '# Type your student id between the quotes. It decides which data you get.\nstudent_id <- ""'


def lay_out(exercise: Exercise, own: bool, book_url: str, introduction: str) -> list[Slot]:
    """The source of a task or plot still has its solution."""
    counts: Counter[str] = Counter()

    def numbered(role: Role, source: str, answers: tuple[str, ...] = ()) -> Slot:
        counts[role] += 1
        return Slot(f"{role}-{counts[role]}", role, source, answers=answers)

    slots = [numbered("text", introduction), *[Slot("student-id", "id", ID_CHUNK)] * own]
    for block in exercise.blocks:
        match block:
            case Text(r=text) if text:
                slots.append(numbered("text", with_links(text, book_url)))
            case DataSlot():
                if exercise.key.definition:
                    above = slots.pop() if slots[-1].role == "text" else numbered("text", "")
                    slots.append(replace(above, source=f"{above.source}\n\n{_recipe(exercise, own)}".strip()))
                slots.append(Slot("data", "given", _data_code(exercise, own)))
            case Code(role="given") if block.r:
                slots.append(numbered("given", block.r))
            case Code(role="answer"):
                names = tuple(exercise.answers_in(block))
                plot = Slot(block.plot, "plot", block.r, answers=names)
                slots.append(plot if block.plot else numbered("task", block.r, names))
                if checked := ", ".join(f'"{name}"' for name in (block.plot, *names) if name):
                    slots.append(numbered("check", f"check({checked})"))
            case Written():
                slots.append(Slot(block.name, "written", WRITTEN_STUB))
    return slots


def hints_by_name(exercise: Exercise, book_url: str) -> dict[str, list[str]]:
    """An editor cannot fold hints away, so the file holds them packed, and `hint()` shows one at a time."""
    return {
        name: [with_links(hint, book_url) for hint in block.r_hints]
        for block in exercise.blocks
        if isinstance(block, Code | Written) and block.r_hints
        for name in (
            [block.name] if isinstance(block, Written) else [block.plot, *exercise.answers_in(block)]
        )
        if name
    }


def _recipe(exercise: Exercise, own: bool) -> str:
    """Some tasks ask the student to read how the data were made."""
    call = exercise.key.source.drawing(own)[0]
    return (
        "The data were made by this recipe, which is written in Python. You do not need to run it.\n\n"
        f"```python\n{exercise.key.definition}\n\n{call}\n```"
    )


def _data_code(exercise: Exercise, own: bool) -> str:
    tables, given = exercise.key.source.tables, exercise.key.given
    lines = [f"mine <- my_data({'student_id' if own else ''})"]
    lines += [f"{name} <- mine${name}" for name in (*tables, *given)]
    lines += [f'cat("{name} =", {name}, "\\n")' for name in given]
    return "\n".join([*lines, f"head({tables[0]})"])
