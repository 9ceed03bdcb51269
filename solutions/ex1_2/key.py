"""Exercise 1.2: cleaning a file of entry forms."""

import math

import numpy as np

from autograder.key import Sampled, choice, number, plot, row, words

LESSON = "ch1/cleaning"
UNKNOWN = 999

DATA = Sampled(
    "entry_forms.csv",
    columns=["id", "age", "sex", "height", "weight", "cholesterol"],
    rows=600,
    together="id",
    missing=True,
)

WHY_NOT = {
    "a": "That rule finds values to check. It cannot show that a value is wrong, and this one is confirmed.",
    "b": "That replaces a real measurement with an invented one.",
    "d": "The weight is possible in kilograms, and the form confirms it. Never guess a unit.",
}
CODE_KEPT, ZEROS, MEDIAN = "code taken for a value", "unknown taken for zero", "median for mean"
MESSAGES = {
    "repeated rows kept": "This still includes the repeated rows. Use the table without them.",
    "both copies removed": "This removes both copies of a repeated row, so those people are lost. Keep one.",
    "people dropped": "This leaves out people whose cholesterol is unknown. Their other values can be used.",
    "rows left": "This is the number of rows that are left. Give the number removed.",
    "spellings missed": "This misses some of the ways in which the sex was written. List them all.",
    "men counted": "This is the number of men.",
    CODE_KEPT: "This takes the code 999 for a measurement. Make it a missing value.",
    "empty fields missed": "This counts only the code 999. Count the empty fields too.",
    ZEROS: "This counts unknown values as zero. Leave them out of the mean.",
    "counted too late": "No heights in metres were left when you counted. Count before you convert.",
    "units still mixed": "Some heights are still in the wrong unit. Convert them before you calculate the BMI.",
    "height in centimetres": "This divides by the height in centimetres. BMI needs metres.",
    "height not squared": "This divides by the height. Divide by its square.",
    "BMI of the means": "This uses the mean weight and the mean height. Calculate each person's BMI first.",
    "known values counted": "This counts the values that are known. Count those that are not.",
    "inequality reversed": "This counts the heights that were in centimetres. Count those in metres.",
    "height doubled": "This multiplies the height by 2. Square it.",
    "heaviest removed": "This leaves out the heaviest person, whose weight is real.",
    MEDIAN: "This is the median. Give the mean.",
    "heights dropped": "This leaves out the people whose height was in metres. Convert their heights.",
}


class Forms:
    """The columns of some of the rows, as they were entered and as they should be."""

    def __init__(self, data, rows):
        self.sex, self.height, self.weight, self.cholesterol = (
            data[column].to_numpy()[rows] for column in ("sex", "height", "weight", "cholesterol")
        )
        self.women = np.isin(self.sex, ["female", "Female", "F"])
        self.coded, self.empty = self.cholesterol == UNKNOWN, np.isnan(self.cholesterol)
        self.known = self.cholesterol[~(self.coded | self.empty)]
        self.in_metres = self.height < 3
        self.metres = np.where(self.in_metres, self.height, self.height / 100)
        self.bmi = self.weight / self.metres**2


def women(forms):
    """Like each function below: the right value, and the name and value of each mistake."""
    counts = [np.sum(forms.sex == spelling) for spelling in ("female", "Female", "F")]
    missed = [("spellings missed", some) for count in counts for some in (count, sum(counts) - count)]
    return forms.women.sum(), [*missed, ("men counted", (~forms.women).sum())]


def unknown(forms):
    coded, empty = forms.coded.sum(), forms.empty.sum()
    return coded + empty, [
        (CODE_KEPT, empty),
        ("empty fields missed", coded),
        ("known values counted", len(forms.known)),
    ]


def mean_cholesterol(forms):
    zeros = [(ZEROS, forms.known.sum() / count) for count in (len(forms.sex), (~forms.empty).sum())]
    return forms.known.mean(), [
        (CODE_KEPT, np.nanmean(forms.cholesterol)),
        *zeros,
        (MEDIAN, np.median(forms.known)),
    ]


def converted(forms):
    return forms.in_metres.sum(), [("counted too late", 0), ("inequality reversed", (~forms.in_metres).sum())]


def mean_bmi(forms):
    return forms.bmi.mean(), [
        ("units still mixed", np.mean(forms.weight / (forms.height / 100) ** 2)),
        ("height in centimetres", forms.bmi.mean() / 100**2),
        ("height not squared", np.mean(forms.weight / forms.metres)),
        ("BMI of the means", forms.weight.mean() / forms.metres.mean() ** 2),
        ("height doubled", np.mean(forms.weight / forms.metres) / 2),
        ("heaviest removed", np.delete(forms.bmi, forms.weight.argmax()).mean()),
        ("units still mixed", np.mean(forms.weight / forms.height**2)),
        (MEDIAN, np.median(forms.bmi)),
        ("heights dropped", forms.bmi[~forms.in_metres].mean()),
    ]


def with_mistakes(question, mistakes):
    """A mistake that gives the right value, or the value of an earlier mistake, cannot be told from it."""
    taken = set()
    for name, value in mistakes:
        if name in (MEDIAN, "heaviest removed"):
            question = question.rarely(name, value, MESSAGES[name])
        elif value not in taken and not math.isclose(value, question.value, rel_tol=5e-4):
            question = question.mistake(name, value, MESSAGES[name], same_as=CODE_KEPT * (name == ZEROS))
            taken.add(value)
    return question


def questions(data):
    first, single = (~data["id"].duplicated(keep=keep).to_numpy() for keep in ("first", False))
    clean = Forms(data, first)
    wrong_rows = [
        ("repeated rows kept", Forms(data, slice(None))),
        ("both copies removed", Forms(data, single)),
    ]
    cholesterol = data["cholesterol"].to_numpy()
    kept = (cholesterol < UNKNOWN, cholesterol != UNKNOWN, cholesterol > 0)
    dropped = [("people dropped", Forms(data, first & rows)) for rows in kept]

    def ask(kind, label, read, tables=wrong_rows):
        """A mistake in the calculation is also known when it was made with the repeated rows still in."""
        right, mistakes = read(clean)
        from_rows = [(name, read(forms)[0]) for name, forms in tables]
        with_repeats = read(wrong_rows[0][1])[1]
        return with_mistakes(kind(label, right, lesson=LESSON), from_rows + mistakes + with_repeats)

    def removed(forms):
        return len(data) - len(forms.sex), [("rows left", len(forms.sex))]

    return {
        "n_removed": ask(row, "Repeated rows removed", removed),
        "n_women": ask(row, "Number of women", women),
        "n_unknown": ask(row, "Unknown cholesterol values", unknown),
        "mean_cholesterol": ask(number, "Mean cholesterol", mean_cholesterol),
        "n_converted": ask(row, "Heights converted", converted, wrong_rows + dropped),
        "mean_bmi": ask(number, "Mean BMI", mean_bmi, wrong_rows + dropped),
        "heaviest": choice("The heaviest person", "c", WHY_NOT, lesson=LESSON),
    }


def teaching_point(data):
    clean = Forms(data, ~data["id"].duplicated().to_numpy())
    errors = [len(data) - len(clean.sex), clean.coded.sum(), clean.empty.sum(), clean.in_metres.sum()]
    return min(errors) > 0 and clean.weight.max() > clean.weight.mean() + 3 * clean.weight.std()


def plots(data):
    clean = Forms(data, ~data["id"].duplicated().to_numpy())
    axes = words.HEIGHT, words.WEIGHT
    what = "a point for every person, at the corrected height"
    checks = {
        "points": plot.points(what, clean.metres, clean.weight, on=axes),
        "labels": plot.axes(axes, clean.metres, clean.weight),
    }
    return {"size_plot": checks}
