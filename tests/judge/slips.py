"""Single slips, as edits to a worked solution: (exercise, edits, the answer that is charged, the slip's name)."""

LOGIT = "smf.logit("
FULL_3_3 = 'smf.logit("chd ~ age + male + smoker + cholesterol", data=data).fit(disp=False)'
AS_TEXT = (
    'smf.glm("chd ~ age + male + smoker + cholesterol", data.assign(chd=data["chd"].map({0: "no", 1: "yes"})), '
    "family=sm.families.Binomial()).fit()"
)
COHORT = 'data.dropna(subset=["frailty"])'

SLIPS = [
    (
        "ex5_1",
        {
            "data.assign(treated=1)": "data.query('treated == 1')",
            "data.assign(treated=0)": "data.query('treated == 0')",
        },
        "risk_treated",
        "crude for standardised",
    ),
    ("ex9_1", {COHORT: "data"}, "n_analysed", "nobody dropped"),
    ("ex3_1", {"[patient_age]": "[60]"}, "mean_ci", "practice value used"),
    (
        "ex3_1",
        {'model.params["age"]': '10 * model.params["age"]', "= model.conf_int()": "= 10 * model.conf_int()"},
        "slope",
        "per ten units",
    ),
    (
        "ex1_1",
        {'data["smoker"], data["complication"]': '1 - data["smoker"], 1 - data["complication"]'},
        "risk_smokers",
        "table read with 0 first",
    ),
    ("ex5_1", {", family=sm.families.Poisson()": ""}, "adjusted_rr", "linear for Poisson"),
    ("ex9_1", {COHORT: "data.fillna(data.mean())"}, "n_analysed", "gaps filled in"),
    (
        "ex1_1",
        {
            "table.loc[1, 1]": "table.loc[0, 1]",
            "table.loc[1, 0]": "table.loc[0, 0]",
            "c = table.loc[0, 1]": "c = table.loc[1, 1]",
            "d = table.loc[0, 0]": "d = table.loc[1, 0]",
        },
        "risk_smokers",
        "other group",
    ),
    (
        "ex1_1",
        {
            "odds_ratio = (a / b) / (c / d)": "odds_ratio = a * c / (b * d)",
            "np.log(a * d / (b * c))": "np.log(odds_ratio)",
        },
        "odds_ratio",
        "cells paired wrongly",
    ),
    ("ex2_1", {"slope = sxy / sxx": "slope = sxx / sxy"}, "slope", "ratio upside down"),
    (
        "ex2_1",
        {
            ".sum() / (n - 2))": ".sum() / n)",
            'model.bse["bmi"]': "slope_se",
            "np.sqrt(model.mse_resid)": "residual_sd",
        },
        "residual_sd",
        "divided by n",
    ),
    (
        "ex2_1",
        {"stats.t.ppf(0.975, n - 2)": "1.96", "stats.t.isf(0.025, model.df_resid)": "1.96"},
        "slope_ci",
        "1.96 for t",
    ),
    (
        "ex3_1",
        {"conf_int()": "conf_int(0.1)", "summary_frame()": "summary_frame(alpha=0.1)"},
        "slope_ci",
        "90% interval",
    ),
    ("ex3_2", {"age + sex + bmi": "age + bmi"}, "age_adjusted", "sex left out"),
    ("ex3_2", {"age + sex + bmi": "0 + age + sex + bmi"}, "age_adjusted", "no intercept"),
    ("ex3_3", {"+ smoker + cholesterol": "+ smoker + cholesterol - 1"}, "male_or", "no intercept"),
    ("ex3_3", {FULL_3_3: AS_TEXT}, "male_or", "outcome reversed"),
    ("ex3_3", {LOGIT: "smf.glm(", "disp=False": ""}, "male_or", "linear for logistic"),
    ("ex3_3", {LOGIT: "smf.probit("}, "male_or", "probit for logistic"),
    (
        "ex3_3",
        {
            "+ smoker +": "+ C(smoker, Treatment(1)) +",
            'model.params["smoker"]': 'model.params.filter(like="smoker")',
            'or_table.loc["smoker", ["lower", "upper"]]': 'np.exp(model.conf_int().filter(like="smoker", axis=0))',
        },
        "smoker_or",
        "reference of smoker changed",
    ),
    ("ex3_3", {"np.exp(10 * model": "np.exp(model"}, "age_or", "wrong unit"),
    (
        "ex3_5",
        {"sbp ~ age * sex": "sbp ~ age + age:sex", 'model.params["sex"] + ': ""},
        "interaction",
        "main effect left out",
    ),
    (
        "ex3_5",
        {"data.groupby(": 'data["sex"] = 1 - data["sex"]\ndata.groupby('},
        "interaction",
        "reference of sex changed",
    ),
    ("ex4_1", {'"sbp ~ joined + age + bmi': '"sbp ~ joined + age'}, "total_effect", "confounder left out"),
    (
        "ex4_1",
        {
            '"sbp ~ joined + age + bmi"': '"sbp ~ joined + age + bmi + weight_lost"',
            "bmi + visits": "bmi + weight_lost + visits",
        },
        "total_effect",
        "adjusted for a mediator",
    ),
    ("ex5_1", {"treated + female + hours": "treated + female"}, "adjusted_or", "hours left out"),
    ("ex5_1", {"model.predict(": "poisson.predict("}, "risk_treated", "Poisson for logistic"),
    (
        "ex5_1",
        {"risk_treated - risk_untreated": "risk_untreated - risk_treated"},
        "risk_difference",
        "exposure levels swapped",
    ),
    ("ex6_1", {"np.log(crp) ~ bmi + age": "np.log(crp) ~ bmi"}, "crp_ratio", "age left out"),
    ("ex6_1", {"np.log(crp)": "np.log10(crp)"}, "crp_ratio", "logarithms mixed"),
    ("ex6_1", {'"bone ~ " + age_curve': '"bone ~ age + I(age**2)"'}, "curvature_f", "quadratic for spline"),
    ("ex6_1", {'cov_type="HC3", use_t=True': ""}, "robust_se", "ordinary for robust"),
    (
        "ex7_1",
        {'"final ~ treated + baseline"': '"final ~ treated"', "diabetes + baseline": "diabetes"},
        "ancova_effect",
        "baseline left out",
    ),
    (
        "ex7_1",
        {'formula = "sbp ~ treated + baseline"': 'formula = "sbp ~ treated"'},
        "naive_se",
        "baseline left out",
    ),
    (
        "ex7_1",
        {'data["final"] - data["baseline"]': 'data["baseline"] - data["final"]'},
        "placebo_change",
        "sign reversed",
    ),
    (
        "ex8_1",
        {"age + admissions + heart_failure": "age + heart_failure"},
        "events_per_parameter",
        "admissions left out",
    ),
    (
        "ex8_1",
        {"predicted = large.predict(new": "predicted = small.predict(new"},
        "calibration_slope",
        "wrong model",
    ),
    (
        "ex9_1",
        {"age + female + frailty": "female + frailty", "female + age + frailty": "female + frailty"},
        "adjusted_or",
        "age left out",
    ),
    ("ex9_1", {COHORT: "data.dropna()"}, "n_analysed", "too many rows dropped"),
    ("ex9_1", {COHORT: "data", '+ frailty"': '"'}, "n_analysed", "frailty left out"),
    ("ex9_1", {'+ frailty"': '"'}, "adjusted_or", "frailty left out"),
    (
        "ex9_1",
        {
            'dizzy_role = "mediator"': 'dizzy_role = "confounder"',
            COHORT: "data.dropna()",
            '+ frailty"': '+ frailty + dizzy"',
        },
        "dizzy_role",
        "chose confounder",
    ),
]
# Slips that no key lists and that are no neighbour, which typed numbers show all the same.
FURTHER_SLIPS = [
    ("ex1_1", {"a = table.loc[1, 1]": "a = table.loc[1, 1] + 9"}, "risk_smokers", "table misread"),
    ("ex1_1", {"b = table.loc[1, 0]": "b = table.loc[0, 1]"}, "risk_smokers", "table misread"),
    ("ex1_1", {"c / (c + d)": "c / d"}, "risk_difference", "the odds made from the risk in non-smokers used"),
    ("ex3_1", {"data=data)": "data=data.head(100))"}, "intercept", "rows left out"),
    ("ex3_1", {"data=data)": "data=data.query('age < 70'))"}, "intercept", "rows left out"),
    ("ex3_1", {"conf_int()": "conf_int(alpha=0.95)"}, "slope_ci", "5% interval"),
    (
        "ex10_1",
        {'nb_model.params["alpha"]': 'np.exp(nb_model.params["alpha"])'},
        "alpha",
        "the exponential of the answer given",
    ),
    ("ex3_1", {"[patient_age]": "[47]"}, "mean_ci", "another value used"),
    (
        "ex3_1",
        {'"obs_ci_lower", "obs_ci_upper"': '"mean", "obs_ci_lower"'},
        "prediction_interval",
        "estimate for an end",
    ),
    ("ex3_2", {"= model.conf_int()": "= age_model.conf_int()"}, "age_adjusted_ci", "unadjusted for adjusted"),
    (
        "ex3_2",
        {'age + sex + bmi", data=data': 'age + bmi", data=data.query("sex == 1")'},
        "age_adjusted",
        "rows left out",
    ),
    (
        "ex3_4",
        {'model = smf.ols("sbp ~ age", data=data)': 'model = smf.ols("sbp ~ age", data=clinic_a)'},
        "shapiro_p",
        "wrong table",
    ),
    ("ex3_4", {"4 / len(data)": "4 / 2"}, "n_flagged", "no row counted"),
    (
        "ex3_5",
        {'model.params["sex"] + ': 'parallel.params["sex"] + '},
        "sex_gap",
        "another number for the coefficient of sex",
    ),
    (
        "ex6_1",
        {'"bone ~ " + age_curve': '"bone ~ bs(age, df=5)"'},
        "curvature_f",
        "predictor as another curve",
    ),
    (
        "ex12_1",
        {
            'status="died"': 'status="alive"',
            "treated_arm = ": 'data["alive"] = 1 - data["died"]\ntreated_arm = ',
            "early_model =": 'early["alive"] = 1 - early["died"]\nearly_model =',
        },
        "hazard_ratio",
        "outcome reversed",
    ),
]
# Slips that are no neighbour of the key's model, so that only a record can show them.
RECORDED_SLIPS = [
    (
        "ex3_1",
        {'ols("sbp ~ age",': 'wls("sbp ~ age", weights=1 / data["age"],'},
        "intercept",
        "weights added",
    ),
    (
        "ex3_3",
        {
            LOGIT: "smf.glm(",
            "data=data).fit(disp=False)": "data=data, family=sm.families.Binomial(), freq_weights=data['age']).fit()",
        },
        "male_or",
        "weights added",
    ),
    (
        "ex3_5",
        {'age * sex", data=data': 'age * sex", data=data.assign(sex=1 - data["sex"])'},
        "interaction",
        "reference of sex changed",
    ),
    ("ex9_1", {'female + frailty"': 'female + frailty + dizzy"'}, "adjusted_or", "mediator adjusted for"),
    (
        "ex3_3",
        {
            f'model.params["{term}"])': f'smf.logit("chd ~ {term}", data).fit(disp=0).params["{term}"])'
            for term in ("male", "smoker")
        },
        "male_or",
        "unadjusted for adjusted",
    ),
    (
        "ex12_1",
        {'many_nodes"\nearly_model': 'many_nodes - treated"\nearly_model'},
        "nodes_early",
        "treated left out",
    ),
    ("ex3_1", {"data=data)": "data=data.query('40 <= age <= 70'))"}, "intercept", "rows left out"),
    (
        "ex3_2",
        {
            'sex + bmi", data=data': 'sex + obese", data=data.assign(obese=1 * (data["bmi"] >= 30))',
            '= model.params["bmi"]': '= model.params["obese"]',
        },
        "age_adjusted",
        "predictor split in two",
    ),
    (
        "ex5_1",
        {
            '    "vomited ~ treated + female + hours", data=data, f': '    "vomited ~ treated + female", data=data, f'
        },
        "adjusted_rr",
        "hours left out",
    ),
    (
        "ex6_1",
        {
            'np.log(crp) ~ bmi + age", data=data': "y ~ bmi + age\", data=data.assign(y=np.log(data['crp'] + 1))"
        },
        "crp_ratio",
        "another outcome",
    ),
    ("ex3_2", {"age + sex + bmi": "age * sex + bmi"}, "age_adjusted", "age:sex added"),
    ("ex3_3", {"data=data)": 'data=data[data["age"] < 70])'}, "male_or", "rows left out"),
    (
        "ex5_1",
        {"female + hours": "female + np.log(hours)"},
        "adjusted_or",
        "predictor transformed",
    ),
    ("ex8_1", {"range(1, 18))": "range(1, 17))"}, "events_per_parameter", "marker_17 left out"),
    (
        "ex9_1",
        {
            "age + female + frailty": "frailty + female + reviewed",
            "female + age + frailty": "female + frailty + reviewed",
        },
        "adjusted_or",
        "age left out, and collider adjusted for",
    ),
]
