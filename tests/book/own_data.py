"""Try answers on one student's own data for a shipped exercise."""

from autograder.answers import encode
from autograder.exercise.loading import load_exercise, shipped_exercises
from autograder.judge.work import judge_work
from autograder.notebooks.assignment import Assignment


def own_exercise(exercise_id, student):
    """The student's variables, and a function that gives "right" or the name of an answer's mistake."""
    exercise = load_exercise(shipped_exercises()[exercise_id])
    variables = Assignment(exercise, "tests").variables(student)
    questions = exercise.key.questions(variables)

    def verdict(name, answer):
        judged = judge_work(questions, {name: [encode(answer)]})[name]
        return judged.mistake or judged.status

    return variables, verdict
