"""The ways in which students write a quantity, a unit or a group's name. Keys have this module as `words`.

Each word is a regular expression, and letter case does not matter.
"""

from dataclasses import dataclass, replace

# For each unit that may be drawn: what the key's values are multiplied by, and the unit's word.
Units = tuple[tuple[float, str], ...]


@dataclass(frozen=True)
class Quantity:
    """What an axis shows. `what` names it in a finding. With `units`, the label must give the right one."""

    what: str
    words: str
    units: Units = ()

    @property
    def without_unit(self) -> "Quantity":
        return replace(self, what=self.what.removesuffix(" and its unit"), units=())


def but_not(word: str, other: str) -> str:
    """Fits a text that has the word, unless it has the other too."""
    return rf"^(?!.*(?:{other})).*(?:{word})"


def per(unit: str, step: int = 1) -> str:
    """Fits "per year", "/yr" and "for each extra year"; or, with a step, "per 10 years"."""
    each = r"\bper\b|/|\beach|\bevery|\bfor(?= (an?|one|\d))"
    number = r"(1\W*)?" if step == 1 else rf"{step}\W*"
    other_spelling = {1: rf"|({unit})\W*-1", 10: "|decade" * (unit == YEAR)}.get(step, "")
    few_words = r"\W*([a-z]+\W+){0,2}"
    return rf"({each}){few_words}{number}{few_words}({unit}){other_spelling}"


# Units
MMHG = r"mm\W{0,2}(of )?(hg|mercury)|millimet\w+ (of )?(hg|mercury)"
YEAR = r"year|\by(rs?)?\b"
_PERCENT = r"%|per ?cent|\bpp\b|\bper 100\b"
_PER_AREA = r"\W*(per\W*)?(cm\W*2|sq|centi\w+ sq)"
BMI_UNIT = "kg|kilo|unit|point"
YEARS: Units = ((1, YEAR),)
TIME_IN_YEARS: Units = (
    *YEARS,
    (12, r"month|\bmos?\b|\bmths?\b"),
    *((weeks, r"week|\bwks?\b") for weeks in (52, 365.25 / 7)),
    *((days, r"\bd(ays?)?\b") for days in (365.25, 365)),
)
METRES: Units = ((1, r"(?<![\w/])m\b|(?<![a-z])met(re|er)"), (100, r"\bcms?\b|centimet"))
KILOGRAMS: Units = ((1, r"\bkgs?\b(?! ?/)|kilo"),)
MG_PER_CM2: Units = ((1, rf"\b(mg|milligram\w*){_PER_AREA}"), (0.001, rf"\b(g|gram\w*){_PER_AREA}"))
SHARE: Units = ((1, but_not("", _PERCENT)), (100, ""))  # A share needs no unit, but must not claim per cent.

# Quantities
_PRESSURE = r"pres+ure|\bs?bp|systol|\bsys\b"
_BEFORE = r"base ?line|\bbase\b|start|before|initial|screen|\bpre(\b|.?t)|entry|first|randomi|enrol|recruit|inclusion"
_BEFORE += r"|(month|week|day|time|visit) 0|\b0 mo|prior|admission"
_AFTER = r"final|after|follow|\bend|\bpost|outcome|change|(3|three)\W*mo|(month|week) [1-9]|\blast"
_DEATH = r"death|died|dying|dead|mortal|hazard|incidence|risk"
_NOT_A_RISK = r"odds|logit|ratio"
_PREDICTED = r"predict|\bpred\b|expect|estimat|fitted|model|forecast"
_OBSERVED = r"observ|\bobs\b|actual|\btrue|\breal|empirical"
AGE = Quantity("age and its unit", r"\bages?\b|years? old", YEARS)
HEIGHT = Quantity("height and its unit", r"heigh?th?|stature|\bht\b|tall", METRES)
WEIGHT = Quantity("weight and its unit", r"weigh|wieght|\bwt\b|mass(?! index)", KILOGRAMS)
PRESSURE = Quantity("pressure and its unit", but_not(_PRESSURE, "diastol|dbp"), ((1, MMHG),))
BASELINE_PRESSURE = Quantity("baseline pressure and its unit", but_not(_BEFORE, _AFTER), PRESSURE.units)
FINAL_PRESSURE = Quantity(
    "final pressure and its unit", f"{_AFTER}|{but_not(_PRESSURE, _BEFORE)}", PRESSURE.units
)
BONE_DENSITY = Quantity("bone density and its unit", "bone|bmd|density", MG_PER_CM2)
FOLLOW_UP = Quantity("the unit of time", but_not("", r"\bage\b"), TIME_IN_YEARS)
SURVIVAL = Quantity(
    "survival",
    r"\bsurv|alive|living|\bS ?\(t\)|free|\bOS\b|kaplan|\bKM\b|"
    + but_not("prob|proportion|fraction|share|percent", _DEATH),
    SHARE,
)
RISK = Quantity(
    "risk",
    but_not(
        rf"risk|prob|chance|likel|predicted|\bpr? ?[(\[]|^p\b|incidence|proportion|{_PERCENT}", _NOT_A_RISK
    ),
    SHARE,
)
PREDICTED_RISK = Quantity("predicted risk", but_not(_PREDICTED, f"{_OBSERVED}|{_NOT_A_RISK}"), SHARE)
OBSERVED_RISK = Quantity(
    "observed risk",
    f"{_OBSERVED}|"
    + but_not(
        rf"fraction|proportion|share|rate|frequency|outcome|event|incidence|\w / \w|{_PERCENT}", _PREDICTED
    ),
    SHARE,
)
RISK_DIFFERENCE = Quantity(
    "the difference",
    but_not(r"\bdiff|\b(a?rd|arr|ate)\b|effect|estimate|reduction|change|minus|Δ|delta|\w - \w", _NOT_A_RISK),
    SHARE,
)
COUNT = Quantity(
    "a count",
    but_not(
        r"count|freq|number|densit|sampl|replic|\bno?\b|#|how |proportion|share|percent|%|prob|draws|times",
        r"^\W*risk diff",
    ),
)

# Other words of an axis's label
ANYTHING = ""
FITTED = r"\bfit|predict|estimat|expect|hat\b|\bhat ?y|ŷ"
RESIDUAL = r"\bres|\berror|\by ?- ?(hat|ŷ)|observed (-|minus)"
QUANTILE = r"quantile|theor|normal|expected|\bz\b"
LEVERAGE = r"\blev|\bhat(\b|.?val)|\bh\b"
_LOGARITHM = r"\b(log|ln)\W*(of\W+)?(the\W+)?(odds|rate|ratio|i?rr\b|or\b)"
ODDS_RATIO = but_not(r"odds|(?-i:\ba?ORs?\b)", _LOGARITHM)
RATE_RATIO = but_not(
    r"ratio|\ba?i?rrs?\b|relative|÷|divided|rate.*( / |\bvs\b|versus)", f"odds|hazard|{_LOGARITHM}"
)

# Groups and models. In a legend, the one that is listed first here must come first.
_WOMEN, _MEN = r"wom[ae]n|\bfem", r"\b(m[ae]n|males?)\b"
WOMEN = but_not(rf"{_WOMEN}|(^|[:=,(] ?)[fw]\b|♀", _MEN)
MEN = but_not(rf"{_MEN}|(^|[:=,(] ?)m\b|♂", _WOMEN)
NON_SMOKERS = (
    r"\b(non|no|not|never|n't)\W*(a |current )?smok|n't smok|smok[a-z ]*\W+(no|never|false|0)\b(?!\.[1-9])"
)
SMOKERS = r"smok"
CONTROL = (
    r"placebo|\bpbo\b|control|\bctrl\b|\bobs(ervation\w*)?\b|untreated|usual|standard|surgery (alone|only)"
    r"|\b(no|not|without|non)\W*(adjuvant )?(chemo|treat|drug)|(treated|treatment|drug|chemo\w*)\W+(no|false)\b"
)
TREATED = r"drug|active|\btreat|\btrt\b|\b[tr]x\b|intervention|medic|therap|experiment|\banti|\bnew\b|pill|tablet|verum"
UNADJUSTED = (
    r"un-?adj|crude|\b(no|not|non|without|before|pre)\W*(adj|covar|confound|control)|\bbefore\b|simple|uni-?var"
    r"|\braw\b|naive|marginal|\bno(ne|thing)\b|single|~ ?\w+$|"
    + but_not(r"\b(only|alone)\b", r"[+,&]|\band\b|confound|baseline")
)
ADJUSTED = r"adj|after|full|multi|controll|\+|\bwith\b|\ball\b|overall|\bmain\b|both|every"
SPLINE = r"spline|cubic|\brcs\b|non\W?linear|knot|smooth|flexib|\b(cr|bs|ns) ?\(|" + but_not(
    "curve", "linear"
)
STRAIGHT_LINE = r"\blin(e|ear)?\b|straight|\bols\b|simple|~ ?\w+$"
NEGATIVE_BINOMIAL = r"\bneg|\bnb|binom"
POISSON = r"\bpois"
