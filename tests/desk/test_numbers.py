import pytest

from autograder.desk.numbers import Value, check_numbers
from autograder.exercise.loading import load_exercise, shipped_exercises
from autograder.exercise.rubric import Item, alternatives, read_rubric, without_checks

VALUES = [
    Value("slope", "Slope", 0.64512, scale=10),
    Value("effect", "Effect", -7.743),
    Value("ci", "Lower", -12.285),
    Value("ci", "Upper", -3.201, end=1),
    Value("risk", "Risk", 0.3952),
    Value("ratio", "Odds ratio", 1.598),
    Value("n", "Analysed", 2593, is_count=True),
    Value("p", "p-value", 0.00912),
    Value("density", "Density", 176.75),
    Value("resampled", "Bootstrap limit", 0.268, margin=0.01),
]
MISTAKES = [Value("ratio", "Odds ratio", 0.4688, mistake="log odds")]


@pytest.mark.parametrize(
    ("text", "tones"),
    [
        ("6.5 mmHg per 10 years, 6.45, 6.451, 6,5 or 6·5", "right plain right right right right"),
        ("6.3, 6.6 and 0.645", "unmatched unmatched unmatched"),
        ("about 6 mmHg", "plain"),
        ("7.7 lower (95% CI 3.2-12.3)", "right plain right right"),
        ("−7.74 (-12.3 to –3.2) or [-12.21,-3.20]", "right right right unmatched right"),
        ("a slope of -6.5", "unmatched"),
        ("39.5%, or 40 in every 100. It is .40", "right right plain right"),
        ("She is 40 (95% CI).", "unmatched plain"),
        ("60% higher, or 1.6 times, not 0.47", "right right mistake"),
        ("2,593 and 2593 but not 2,590", "right right unmatched"),
        ("p = 0.009, 9.1e-3, p < 0.01, p = 0.00", "right right plain unmatched"),
        ("180 lower", "right"),
        ("0.275 and 0.29", "right unmatched"),
        ("model2, kg/m^2, the 2nd, and " + "9" * 400, ""),
    ],
)
def test_each_number_is_right_a_mistake_or_nothing(text, tones):
    assert (
        " ".join(quote.tone for quote in check_numbers(text, VALUES, {"10", "100"}, mistakes=MISTAKES))
        == tones
    )


def test_a_number_that_is_rounded_too_far_supports_no_tick():
    (rough,) = check_numbers("8 mmHg", VALUES, set())
    assert (rough.values, rough.meaning) == ((), "Effect, perhaps, but rounded too far to tell")


def test_a_rubric_has_items_checks_and_notes():
    text = "Be kind.\n\n- 1.5 points: gives\n  the slope. [checks: slope * 10 or r, ci]\n- -1 mark: a cause.\n- Else?"
    rubric = read_rubric(text)
    assert rubric.items == (Item(1.5, "gives the slope.", ("slope * 10 or r", "ci")), Item(-1, "a cause."))
    assert rubric.notes == "Be kind.\n- Else?"
    assert alternatives(rubric.items[0].checks[0]) == [("slope", 10), ("r", 1)]
    assert "checks" not in without_checks(text)


@pytest.mark.parametrize("folder", shipped_exercises().values(), ids=lambda folder: folder.name)
def test_shipped_rubrics_add_up_and_have_checks_that_exist(folder):
    exercise, checks = load_exercise(folder), []
    numbers = {name for name, question in exercise.practice_questions.items() if question.kind != "choice"}
    for block in exercise.blocks:
        if getattr(block, "marking", ""):
            items = read_rubric(block.marking).items
            assert sum(item.points for item in items) == block.points
            checks += [check for item in items for check in item.checks]
            if not getattr(block, "plot", ""):
                assert {name for item in items for c in item.checks for name, _ in alternatives(c)} <= numbers
    assert checks
