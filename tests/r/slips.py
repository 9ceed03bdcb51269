"""One slip for each exercise: the worked code, what a student wrote instead, the answer charged, and its name."""

SLIPS = {
    "ex1_1": (
        "risk_ratio <- (a / (a + b)) / (c / (c + d))",
        "risk_ratio <- (a / b) / (c / d)",
        "risk_ratio",
        "OR for RR",
    ),
    "ex1_2": ('%in% c("Female", "F")', '== "Female"', "n_women", "spellings"),
    "ex2_1": ("^2) / (n - 2))", "^2) / (n - 1))", "residual_sd", "n − 1"),
    "ex3_1": ("sbp ~ age, data = data", "sbp ~ age, data = data, subset = age < 65", "intercept", "rows"),
    "ex3_2": ("sbp ~ age + sex + bmi", "data$sbp ~ age + bmi", "age_adjusted", "sex"),
    "ex3_3": (
        "smoker + cholesterol, family = binomial",
        'smoker + cholesterol, family = binomial("probit")',
        "male_or",
        "probit",
    ),
    "ex3_4": ("shapiro.test(residuals)", "shapiro.test(data$sbp)", "shapiro_p", "outcome"),
    "ex3_5": ("slope_female <- coef(model)", "slope_female <- coef(parallel)", "slope_female", "interaction"),
    "ex4_1": ("joined + age + bmi", "joined + age", "total_effect", "confounder left out"),
    "ex5_1": ("treated + female + hours", "treated + factor(female)", "adjusted_or", "hours"),
    "ex6_1": ("log(crp) ~ bmi + age", "log10(crp) ~ bmi + age", "crp_ratio", ""),
    "ex7_1": (
        "coef(lm(change ~ treated, data = data))",
        "(data |> subset(diabetes == 0) |> lm(formula = change ~ treated) |> coef())",
        "change_effect",
        "rows",
    ),
    "ex8_1": (
        "log_odds <- predict(large, new_patients)",
        "log_odds <- predict(small, new_patients)",
        "calibration_slope",
        "model",
    ),
    "ex9_1": ("sedative + age + female + frailty", "sedative + age + female", "adjusted_or", "frailty"),
    "ex10_1": (" + offset(log(years))", "", "poisson_ratio", "offset"),
    "ex11_1": (
        "clogit(case ~ high_flc + log2(creatinine) + strata(matched_set)",
        "glm(case ~ high_flc + log2(creatinine), binomial",
        "adjusted_or",
        "matching",
    ),
    "ex12_1": ("treated + age + many_nodes", "treated + many_nodes", "hazard_ratio", "age"),
}
