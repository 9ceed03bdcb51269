"""Signs that a table of groups gives a piece of work to the wrong people. They are worked out on every reading."""

from autograder.course.folder import Course
from autograder.gradebook.work import Work
from autograder.people.directory import Finder, Person


def sharing_the_table(course: Course, exercise_id: str) -> list[str]:
    """The other exercises that use this one's table of groups."""
    table = course.groups_file(exercise_id)
    others = (
        name
        for name, settings in course.settings.exercises.items()
        if name != exercise_id and settings.groups
    )
    return [
        name
        for name in others
        if table and (course.root / course.settings.of(name).groups).resolve() == table.resolve()
    ]


def regrouped(work: Work, finder: Finder, exercise_id: str, sharing: list[str]) -> str:
    """An edit to a table that several exercises use may have been meant for only the newest of them."""
    if not (sharing and work.first_members):
        return ""
    people = finder.directory.people
    # A mistyped or doubtful id in the table stood for one member, who is no newcomer.
    known = {key for key in work.first_members if key in people and people[key].standing != "unlisted"}
    if known <= set(work.members) and len(work.members) <= len(work.first_members):
        return ""
    earlier = ", ".join(sorted(people[key].id for key in work.first_members if key in people))
    return (
        f"This work was first graded for {earlier}, and the table of groups has been edited since. "
        f"{sharing[0]} uses the same table. If the new groups are not those of {exercise_id}, give {exercise_id} "
        "a table of its own, with its earlier groups. If they are, accept the work."
    )


def outside_sender(work: Work, finder: Finder) -> Person | None:
    """Canvas names a group's file after the group, but gives the account of a member."""
    sender, directory = work.upload.sender, finder.directory
    if not work.group or sender.platform != "canvas" or sender.anonymous:
        return None
    link = directory.links.get(sender.key)
    owner = directory.people[link.person] if link else finder.enrolled.on_platform("canvas", sender.account)
    return owner if owner and owner.standing != "unlisted" and owner.key not in work.members else None
