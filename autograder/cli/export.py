"""`clinreg export` and `clinreg total`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograder.cli.course import ExerciseId
from autograder.cli.marks import graded_results, graded_totals, name_students
from autograder.errors import UserError
from autograder.wording import counted

if TYPE_CHECKING:
    from autograder.course.folder import Course
    from autograder.export.assignments import Wanted
    from autograder.export.filling import Filled
    from autograder.gradebook.results import StudentResult

BEFORE_UPLOADING = {
    "moodle": 'When you upload it, tick "Allow updating records that have been modified more recently in Moodle than '
    'in the spreadsheet". Otherwise Moodle skips everyone whose feedback was uploaded after you downloaded the sheet.',
    "brightspace": "Brightspace shows imported marks to students at once, unless the grade item is hidden.",
}
Out = Annotated[
    Path, typer.Option(metavar="FILE", help="The file to write: CSV, or a workbook if it ends in .xlsx.")
]
Into = Annotated[
    Path | None,
    typer.Option(
        metavar="SHEET", help="A grade sheet from Canvas, Moodle, Blackboard or Brightspace, to fill in."
    ),
]
AutoOnly = Annotated[bool, typer.Option("--auto-only", help="Leave out the plots and written answers.")]
Column = Annotated[str, typer.Option(metavar="TITLE", help="The assignment to fill in, by title or number.")]
OutOf = Annotated[float | None, typer.Option(min=0.01, max=1e6, help="The maximum, if the sheet gives none.")]


def export(
    exercise_id: ExerciseId,
    out: Out,
    into: Into = None,
    auto_only: AutoOnly = False,
    column: Column = "",
    out_of: OutOf = None,
) -> None:
    """Write an exercise's marks as a table, or fill in a platform's grade sheet with them."""
    from autograder.course.outputs import write_output
    from autograder.export.filling import fill
    from autograder.export.lateness import late_in_exercise, left_to_canvas
    from autograder.export.marks import comments_by_student, marks_table
    from autograder.export.sheets import read_sheet
    from autograder.export.writing import table_file

    course = _course(out, into, bool(column or out_of))
    results = graded_results(course, exercise_id, auto_only)
    if into:
        sheet = read_sheet(into, _wanted(course, column, exercise_id))
        late = late_in_exercise(results) if sheet.platform == "canvas" else {}
        late = left_to_canvas(late, course.settings.canvas_deducts_late)
        filled = fill(sheet, results.students, results.total_max, out_of, comments_by_student(results), late)
        _write_sheet(course, filled, out)
    else:
        write_output(course, out, table_file(marks_table(results), out.suffix))
        typer.echo(f"Wrote {out}.")
    _say_who_has_no_mark(results.students)


def total(
    out: Out,
    exercise_ids: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ID]...", help="By default, every exercise with submissions."),
    ] = None,
    into: Into = None,
    auto_only: AutoOnly = False,
    missing_as_zero: Annotated[
        bool, typer.Option("--missing-as-zero", help="Count work that was never handed in as 0.")
    ] = False,
    column: Column = "",
    out_of: OutOf = None,
) -> None:
    """Add up each student's marks across the term's exercises."""
    from autograder.course.outputs import write_output
    from autograder.export.assignments import is_for_a_total
    from autograder.export.filling import fill
    from autograder.export.lateness import late_in_term, left_to_canvas
    from autograder.export.sheets import read_sheet
    from autograder.export.term import add_up, term_table, with_accounts
    from autograder.export.writing import table_file

    course = _course(out, into, bool(column or out_of))
    results, directory = graded_totals(course, exercise_ids or [], auto_only)
    term = add_up(results, directory, course.settings, missing_as_zero)
    if into:
        only_exercise = term.exercises[0].exercise_id if len(term.exercises) == 1 else ""
        wanted = _wanted(course, column, only_exercise)
        sheet = read_sheet(into, wanted)
        is_its_column = only_exercise and not is_for_a_total(sheet.heading, wanted)
        late = late_in_term(term) if sheet.platform == "canvas" and is_its_column else {}
        late = left_to_canvas(late, course.settings.canvas_deducts_late)
        students = with_accounts(term, directory, sheet)
        _write_sheet(course, fill(sheet, students, term.total_max, out_of, left_to_canvas=late), out)
    else:
        write_output(course, out, table_file(term_table(term), out.suffix))
        typer.echo(f"Wrote {out}.")
    typer.echo(f"Added up {', '.join(e.exercise_id for e in results)}: {counted(term.total_max, 'point')}.")
    if term.given_zero:
        typer.echo(f"Given 0 for missing work ({len(term.given_zero)}): {', '.join(term.given_zero)}")
    _say_who_has_no_mark(term.students)


def _course(out: Path, into: Path | None, has_sheet_options: bool) -> "Course":
    from autograder.course.folder import Course

    course = Course.find()
    if has_sheet_options and not into:
        raise UserError("--column and --out-of describe a platform's sheet.", "Name the sheet with --into.")
    suffixes = (".csv", ".xls") if into else (".csv", ".xlsx")
    if out.suffix.lower() not in suffixes or out.is_dir():
        raise UserError(
            f"Cannot write marks to {out}.",
            f"Give --out a name ending in {'.csv' if into else '.csv or .xlsx'}.",
        )
    if out.resolve() in [source.resolve() for source in (into, course.roster_file) if source]:
        raise UserError(f"Writing {out} would replace your own sheet or roster.", "Give --out another name.")
    return course


def _wanted(course: "Course", column: str, exercise_id: str) -> "Wanted":
    from autograder.course.release import read_release
    from autograder.export.assignments import Wanted

    # A resit has the title of its exercise, so only its id can tell its column.
    names = {
        name: (name,) if course.settings.of(name).resit_of else (name, read_release(course, name).title)
        for name in course.released()
    }
    ours = names.pop(exercise_id, ())
    return Wanted(column, ours, tuple(text for texts in names.values() for text in texts))


def _write_sheet(course: "Course", filled: "Filled", out: Path) -> None:
    from autograder.course.outputs import write_output
    from autograder.people.ids import printable

    sheet, suffix = filled.sheet, out.suffix.lower()
    if suffix == ".xls" and sheet.platform != "blackboard":
        raise UserError(f"{sheet.platform.title()} takes a CSV file.", "Give --out a name ending in .csv.")
    write_output(course, out, filled.content(suffix))
    typer.echo(
        f"Wrote {out}, to upload to {sheet.platform.title()}: "
        f"a mark for {filled.written} of {counted(len(sheet.lines), 'student')} "
        f'in "{sheet.heading}", out of {filled.maximum:g}.'
    )
    if filled.doubts:
        typer.echo(
            f"Left out, as it is not certain which line of the sheet is theirs ({len(filled.doubts)}):"
        )
        typer.echo("\n".join(f"  {printable(doubt)}" for doubt in filled.doubts))
    for remark, who in filled.remarks.items():
        typer.echo(f"{remark}: {', '.join(who)}")
    if sheet.platform in BEFORE_UPLOADING:
        typer.echo(BEFORE_UPLOADING[sheet.platform])


def _say_who_has_no_mark(students: Sequence["StudentResult"]) -> None:
    typer.echo(f"Graded: {sum(student.status == 'graded' for student in students)}.")
    for status in ("needs_marking", "held", "missing", "excused"):
        name_students(f"No mark, {status.replace('_', ' ')}", [s for s in students if s.status == status])


COMMANDS = [export, total]
