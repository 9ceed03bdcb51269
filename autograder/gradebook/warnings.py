"""What may make a mark wrong though nothing has failed. Deadlines and rosters apply without a regrade."""

from autograder.course.shipped_copies import has_correction
from autograder.gradebook.standings import Standings
from autograder.wording import counted, listed


def warnings_about(standings: Standings) -> tuple[str, ...]:
    """Settings that have no effect, work with no owner, and a key that has been corrected."""
    course, exercise_id = standings.course, standings.exercise_id
    released, warnings = course.released(), [*standings.unclear_settings]
    warnings += [
        f"course.toml has settings for {name}, which has not been released."
        for name in course.settings.exercises
        if name not in released
    ]
    off_roster = [
        s for s in standings.all if s.work and s.person.standing != "listed" and course.settings.roster
    ]
    settled = [s.person for s in off_roster if not (s.person.doubt and s.holds)]
    if strangers := [person.id for person in settled if person.is_stranger or person.doubt]:
        warnings.append(
            f"Some work fits nobody on the roster, and may be a missing student's {_listed(strangers)}. "
            "Say whose it is with `clinreg who SENDER STUDENT`, or that it is nobody's on the roster with "
            "`clinreg who SENDER --apart`."
        )
    if leavers := [person.id for person in settled if person.standing == "left" and not person.doubt]:
        warnings.append(f"These students have left the roster, and keep their marks {_listed(leavers)}.")
    if course.groups_file(exercise_id) and (left_out := _in_no_group(standings)):
        warnings.append(
            f"These students have no work for {exercise_id}, and are not in its table of groups {_listed(left_out)}. "
            "If one of them worked in a group, add them to the table."
        )
    if unjoined := sorted(standings.directory.people[key].id for key in standings.ownership.unjoined):
        warnings.append(
            "Work has come from several places, and there is no roster, so these people may also be on record under "
            f"another id {_listed(unjoined)}. Give a roster, or settle each with "
            "`clinreg who SENDER STUDENT` or `clinreg who SENDER --apart`."
        )
    untimed = sum(s.lateness is not None and s.lateness.days is None for s in standings.all)
    if untimed and course.settings.of(exercise_id).penalty_percent_per_day:
        warnings.append(
            f"No late penalty can apply to {counted(untimed, 'submission')} for {exercise_id}, because the due time "
            "or the time of submission is not known. Give days_late in course.toml for any that were late."
        )
    if has_correction(course.exercises / exercise_id):
        warnings.append(
            f"This version of clinreg has a corrected key for {exercise_id}. Your course still uses its own copy. "
            f"To see what would change: clinreg update-key {exercise_id} --preview"
        )
    return tuple(warnings)


def _in_no_group(standings: Standings) -> list[str]:
    seen = {link.person for link in standings.directory.links.values() if standings.exercise_id in link.seen}
    return [
        s.person.id
        for s in standings.all
        if s.status == "missing" and not s.holds and s.person.key not in seen
    ]


def _listed(ids: list[str]) -> str:
    return f"({len(ids)}): {listed(ids, 30)}"
