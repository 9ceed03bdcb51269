"""An invented class's own work on Exercise 3.1, and disguised copies of it.

In a pattern, {a|b|c} is a choice. As in a real class, the first options are much the commonest.
"""

# ruff: noqa: E501, SIM905
import random
import re

CODE = {
    "task-1": """{|# {fit|Fit|run|set up} {the|a|my} {model|regression|OLS model|simple linear model|line}{| first| of sbp on age| with age as predictor}}
model = {smf.ols("sbp ~ age", data=data).fit()|smf.ols('sbp~age', data).fit()|smf.ols(formula="sbp ~ age", data=data).fit()|smf.ols("sbp ~ 1 + age", data=data).fit()}
{print(model.summary())|model.summary()||print(model.params)|display(model.summary().tables[1])}
{intercept = model.params["Intercept"]
slope = model.params["age"]|intercept, slope = model.params|@a = model.params
intercept = @a["Intercept"]
slope = @a["age"]|intercept = model.params.iloc[0]
slope = model.params.iloc[1]|intercept = NUMBER
slope = NUMBER}
{|print(intercept, slope)|print("{Intercept|intercept|b0|The intercept is|constant}", intercept, "{Slope|slope|b1|and the slope is|age effect}", slope)}""",
    "task-2": """{|# {95%|get the|Get|find the|extract} {CI|confidence interval|interval|conf int}{| for the slope| for age| and R2| and r squared from the table}}
{slope_ci = model.conf_int().loc["age"]|@b = model.conf_int()
slope_ci = @b.loc["age"]|slope_ci = model.conf_int(alpha=0.05).loc["age"]|slope_ci = (NUMBER, NUMBER)|slope_ci = list(model.conf_int().iloc[1])|@b, @c = model.conf_int().loc["age"]
slope_ci = (@b, @c)}
r_squared = {model.rsquared|NUMBER|round(model.rsquared, {3|4})|1 - model.ssr / model.centered_tss}
{|print(slope_ci, r_squared)|print(slope_ci)|print("{R2|R squared|r2 is|Variance explained}", {r_squared|round(r_squared, 2)})}""",
    "task-3": """{|# {predict|prediction|Predict|intervals} {for|at} {the patient|the given age|one new person|patient_age}{|, mean first| using summary frame| (obs is the wider one)}}
@d = model.get_prediction(patient).summary_frame({|alpha=0.05})
{|print(@d)|display(@d.round({1|2|3}))}
{mean_ci = @d[["mean_ci_lower", "mean_ci_upper"]]
prediction_interval = @d[["obs_ci_lower", "obs_ci_upper"]]|mean_ci = (@d["mean_ci_lower"][0], @d["mean_ci_upper"][0])
prediction_interval = (@d["obs_ci_lower"][0], @d["obs_ci_upper"][0])|mean_ci = @d.iloc[0, 2:4]
prediction_interval = @d.iloc[0, 4:6]|mean_ci = (NUMBER, NUMBER)
prediction_interval = (NUMBER, NUMBER)}""",
    "fit_plot": """{|# {scatter|plot|Draw|show} {the data|points|raw data|everyone}{| and line| then add the fit| with the regression line on top}}
ax.scatter({data["age"], data["sbp"]|data.age, data.sbp|"age", "sbp", data=data}{|, alpha={0.5|0.6|0.7|0.4|0.3}}{|, s={10|20|15|12|30}}{|, color="{blue|grey|steelblue|black|teal|navy|skyblue}"}{|, label="{Observed|Data|patients|Participants}"})
{ax.plot(data["age"], model.fittedvalues|ax.plot(data["age"], intercept + slope * data["age"]|ax.plot(data["age"], model.predict(data)|@e = np.linspace({30, 75|data["age"].min(), data["age"].max()|25, 80}, {100|50|2})
ax.plot(@e, intercept + slope * @e}{|, color="{red|black|orange|darkred|crimson|green}"}{|, {linewidth|lw}={2|3|1.5}}{|, label="{Fitted line|fit|Regression line|OLS}"})
ax.set_xlabel("{Age (years)|Age in years|age|Age, years|Patient age (yrs)}")
ax.set_ylabel("{Systolic blood pressure|SBP|Systolic pressure|Systolic BP|Blood pressure} {(mmHg)|in mmHg|[mm Hg]}")
{|ax.set_title("{SBP|Blood pressure|Systolic blood pressure|Relationship of pressure} {vs|by|against|and|as a function of} age{| in 150 adults| with fitted line}")}
{|ax.legend({|loc="upper left"|frameon=False})}
{|ax.grid({True|alpha=0.3})}""",
}
SENTENCES = (
    """{|In this sample, |Among 150 adults, |In our study |According to the model, |The regression shows that |We found that }\
{{mean|average|on average} {systolic blood pressure|SBP|systolic pressure|blood pressure|BP} {was|is} NUMBER mmHg higher \
{for each|per|for every|with each} {10 years|decade|ten years|10-year increase|additional 10 years} {of age|in age|}|\
{each|every|a} {10-year increase in age|decade of age|additional 10 years|extra decade} {was|is} {associated with|linked to|related to} \
{an increase|a rise|a difference|a mean increase} of NUMBER mmHg in {systolic blood pressure|SBP|mean systolic pressure|pressure}|\
{people|patients|adults|participants|those} {who are|who were|} 10 years older {had|have} {a|an average|a mean} \
{systolic pressure|SBP|blood pressure} {that is|that was|about|} NUMBER mmHg higher} \
{(95% CI NUMBER to NUMBER)|(95% CI: NUMBER, NUMBER mmHg)|with a 95% confidence interval of NUMBER to NUMBER|(NUMBER-NUMBER, p < 0.001)}.""",
    """{However, |But |Even so, ||Nevertheless |Despite this, |On the other hand }{age alone|age|age by itself|knowing only age|the model} \
{does not predict|is a poor predictor of|cannot predict|is not enough to predict|tells us little about|only weakly predicts} \
{an individual's|one patient's|a single person's|individual|a given patient's} {blood pressure|pressure|SBP|reading}{| well| accurately| precisely}\
{, because|, as|, since|:| given that} {R squared is {only|just|} NUMBER|it {explains|accounts for} {only|about|just} NUMBER% of the \
{variance|variation|variability}|the {95%|} prediction interval {is {very|too|quite|} wide|runs from NUMBER to NUMBER|spans {about|nearly|} NUMBER mmHg}|\
the points {are widely scattered|vary a lot|lie far} {around|from} the line}.""",
    """{|{Other factors|Things|Many other variables|Lifestyle factors|Unmeasured characteristics} {such as|like|including} \
{BMI|weight|diet|smoking|salt intake|genetics|stress} {and|or} {exercise|medication|sex|family history|alcohol|kidney function} \
{probably|also|may|must|are likely to} {matter|play a role|explain the rest|contribute|affect it|account for much more}{| too| here| in practice}.}""",
    """{|{In the clinic|For a new patient|As a doctor|In practice|So} {I would|we should|one must|you have to} {still|always|simply|} \
{measure|check|take|record} {it|the pressure|their BP|a reading} {directly|with a cuff|rather than guess|instead of relying on age|at each visit}.|\
{Because|As|Since} {the study is cross-sectional|each person was measured once|the data are observational}, \
{we cannot {say|conclude|claim} that {ageing|age|getting older} {causes|raises|is behind} {this|it|the rise}|this is {only|just} an association}.}""",
)
NAMES = (
    "table ci res pred result params frame out tab est coefs bounds x xs ages grid tmp vals b p summ".split()
)
SYNONYMS = {
    "higher": "greater", "mean": "average", "average": "mean", "each": "every", "was": "is", "is": "was", "only": "just",
    "because": "since", "However": "Yet", "predict": "forecast", "pressure": "BP", "well": "reliably", "increase": "rise",
    "wide": "broad", "explains": "captures", "factors": "things", "patient's": "person's", "associated": "connected",
}  # fmt: skip


def _expand(rng, pattern):
    def choose(choice):
        options = choice[1].split("|")
        return rng.choices(options, [1 / rank for rank in range(1, len(options) + 1)])[0]

    while "{" in pattern:
        pattern = re.sub(r"\{([^{}]*)\}", choose, pattern)
    return pattern


def _filled(rng, draft):
    names = dict(zip("abcde", rng.sample(NAMES, 5), strict=True))

    def fill(text):
        text = re.sub("NUMBER", lambda _: f"{rng.uniform(1, 99):.3f}", text)
        return re.sub(r"@(\w)", lambda name: names[name[1]], text)

    return {cell: fill(text) for cell, text in draft.items()}


def _disguised(rng, draft):
    """Other names and numbers, some other words, and often no comments or another order of sentences."""
    sentences = re.split(r"(?<=\.) ", draft["results_sentence"])
    if rng.random() < 0.3:
        rng.shuffle(sentences)
    words = [SYNONYMS.get(word, word) if rng.random() < 0.4 else word for word in " ".join(sentences).split()]
    keeps_comments = rng.random() < 0.5
    code = {cell: draft[cell] if keeps_comments else re.sub("#.*", "", draft[cell]) for cell in CODE}
    code = {cell: text.replace('"', "'").replace(", ", ",") for cell, text in code.items()}
    return code | {"results_sentence": " ".join(words)}


def varied_class(students, copies, seed):
    """Each student's cells by id, and the pairs in which the second copied the first."""
    rng = random.Random(seed)
    drafts = [
        {cell: _expand(rng, pattern) for cell, pattern in CODE.items()}
        | {"results_sentence": " ".join(_expand(rng, pattern) for pattern in SENTENCES).strip()}
        for _ in range(students - copies)
    ]
    drafts += [_disguised(rng, draft) for draft in drafts[:copies]]
    return [_filled(rng, draft) for draft in drafts], {(at, students - copies + at) for at in range(copies)}
