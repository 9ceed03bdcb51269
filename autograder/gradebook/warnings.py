"""What may make a mark wrong though nothing has failed. Deadlines and rosters apply without a regrade."""

from autograder.course.shipped_copies import has_correction
from autograder.gradebook.standings import Standings


def warnings_about(standings: Standings) -> tuple[str, ...]:
    """Settings that have no effect, work with no owner, and a key that has been corrected."""
    course, exercise_id = standings.course, standings.exercise_id
    released, warnings = course.released(), [*standings.unclear_settings]
    warnings += [
        f"course.toml has settings for {name}, which has not been released."
        for name in course.settings.exercises
        if name not in released
    ]
    unlisted = [s.person.id for s in standings.all if s.person.standing != "listed" and not s.person.doubt]
    if course.settings.roster and unlisted:
        warnings.append(
            f"Some work fits nobody on the roster, and may be a missing student's "
            f"({len(unlisted)}): {', '.join(unlisted[:30])}{' and more' if unlisted[30:] else ''}. "
            "To say whose it is: clinreg who SENDER STUDENT"
        )
    untimed = sum(s.lateness is not None and s.lateness.days is None for s in standings.all)
    if untimed and course.settings.of(exercise_id).penalty_percent_per_day:
        warnings.append(
            f"No late penalty can apply to {untimed} submissions for {exercise_id}, because the due time "
            "or the time of submission is not known. Give days_late in course.toml for any that were late."
        )
    if has_correction(course.exercises / exercise_id):
        warnings.append(
            f"This version of clinreg has a corrected key for {exercise_id}. Your course still uses its own copy. "
            f"To see what would change: clinreg update-key {exercise_id} --preview"
        )
    return tuple(warnings)
