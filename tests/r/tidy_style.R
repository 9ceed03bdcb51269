# Answers with dplyr and broom, written by a model from the prompts, in other ways than the worked solutions.
library(dplyr)
library(broom)

#== ex1_1
groups <- data %>% group_by(smoker) %>% summarise(risk = mean(complication), odds = risk / (1 - risk))
risk_smokers <- groups %>% filter(smoker == 1) %>% select(risk)
odds_smokers <- groups %>% filter(smoker == 1) %>% pull(odds)
risk_difference <- groups %>% summarise(difference = last(risk) - first(risk))
risk_ratio <- groups$risk[2] / groups$risk[1]
groups %>% summarise(odds[2] / odds[1]) -> odds_ratio
odds_ratio_ci <- data %>% count(smoker, complication) %>% summarise(se = sqrt(sum(1 / n))) %>%
  transmute(lower = exp(log(odds_ratio[[1]]) - 1.96 * se), upper = exp(log(odds_ratio[[1]]) + 1.96 * se))
ratio_meaning <- "c"

#== ex2_1
sums <- data |> mutate(dx = bmi - mean(bmi), dy = glucose - mean(glucose)) |> summarise(sxx = sum(dx^2), sxy = sum(dx * dy))
slope <- sums$sxy / sums$sxx
intercept <- data |> summarise(mean(glucose) - slope * mean(bmi))
model <- lm(glucose ~ bmi, data = data)
residual_sd <- glance(model)$sigma
slope_se <- tidy(model) |> filter(term == "bmi") |> select(term, std.error)
slope_ci <- tidy(model, conf.int = TRUE) |> filter(term == "bmi") |> select(conf.low, conf.high)
mean_ci <- augment(model, newdata = tibble(bmi = patient_bmi), interval = "confidence") |> select(.lower, .upper)
prediction_interval <- augment(model, newdata = tibble(bmi = patient_bmi), interval = "prediction")
larger_study <- "a"

#== ex3_1
model <- data %>% lm(sbp ~ age, data = .)
rows <- tidy(model, conf.int = TRUE)
intercept <- rows[1, "estimate"]
slope <- rows %>% slice(2) %>% pull(estimate, name = term)
slope_ci <- rows %>% filter(term == "age")
r_squared <- glance(model) %>% select(r.squared)
mean_ci <- predict(model, tibble(age = patient_age), interval = "confidence") %>% as_tibble() %>% select(-fit)
prediction_interval <- predict(model, tibble(age = patient_age), interval = "prediction") %>% as_tibble()
slope_meaning <- "b"

#== ex3_2
estimate <- function(fit, name) tidy(fit) %>% filter(term == name) %>% pull(estimate)
age_unadjusted <- lm(sbp ~ age, data) %>% estimate("age")
bmi_unadjusted <- lm(sbp ~ bmi, data) %>% estimate("bmi")
model <- data %>% mutate(sex = if_else(sex == 1, "male", "female")) %>% lm(sbp ~ age + sex + bmi, .)
age_adjusted <- estimate(model, "age") %>% round(3)
bmi_adjusted <- estimate(model, "bmi") %>% round(3)
age_adjusted_ci <- tidy(model, conf.int = TRUE) %>% filter(term == "age") %>% select(starts_with("conf")) %>% unlist()
adj_r_squared <- glance(model)["adj.r.squared"]
role_of_bmi <- "b"
role_of_age <- "a"

#== ex3_3
scaled <- data %>% mutate(age10 = age / 10, cholesterol10 = cholesterol / 10, chd = factor(chd, labels = c("no", "yes")))
model <- glm(chd ~ age10 + male + smoker + cholesterol10, data = scaled, family = binomial())
or_table <- tidy(model, exponentiate = TRUE, conf.int = TRUE)
male_or <- or_table %>% filter(term == "male") %>% select(estimate)
smoker_or <- or_table %>% filter(term == "smoker") %>% select(term, estimate)
age_or <- or_table$estimate[2]
cholesterol_or <- or_table %>% filter(term == "cholesterol10") %>% pull(estimate)
smoker_or_ci <- or_table %>% filter(term == "smoker") %>% select(conf.low, conf.high)
risk <- augment(model, type.predict = "response",
                newdata = tibble(age10 = patient_age / 10, male = 1, smoker = 1, cholesterol10 = patient_cholesterol / 10)) %>%
  select(.fitted)
sex_conclusion <- or_table %>% filter(term == "male") %>% transmute(case_when(conf.low > 1 ~ "a", conf.high < 1 ~ "d", TRUE ~ "b"))

#== ex3_4
model <- lm(sbp ~ age, data)
people <- augment(model) %>% mutate(row = row_number() - 1, studentised = rstudent(model))
shapiro_p <- shapiro.test(people$.resid) %>% tidy() %>% select(p.value)
breusch_pagan_p <- lmtest::bptest(model) %>% tidy() %>% pull(p.value)
test_conclusion <- case_when(shapiro_p < .05 & breusch_pagan_p < .05 ~ "d", shapiro_p < .05 ~ "b", breusch_pagan_p < .05 ~ "c", TRUE ~ "a")
largest_residual <- people %>% summarise(max(abs(studentised)))
max_cooks_d <- people %>% slice_max(.cooksd) %>% select(.cooksd)
most_influential <- people %>% slice_max(.cooksd) %>% pull(row)
n_flagged <- people %>% filter(.cooksd > 4 / n()) %>% count()
faults <- bind_rows(clinic_a, clinic_b, clinic_c, .id = "clinic") %>% group_by(clinic) %>%
  summarise(oldest = max(age), bend = coef(lm(sbp ~ age + I(age^2)))[3]) %>%
  mutate(fault = factor(case_when(oldest > 90 ~ "point", bend == max(bend) ~ "curve", TRUE ~ "funnel")))
fault_a <- faults$fault[1]
fault_b <- faults[2, "fault"]
fault_c <- faults %>% slice(3) %>% pull(fault)

#== ex3_5
parallel <- lm(sbp ~ age + sex, data)
model <- lm(sbp ~ sex * age, data)
product <- tidy(model, conf.int = TRUE) %>% filter(grepl(":", term))
interaction <- product$estimate
interaction_ci <- list(product$conf.low, product$conf.high)
interaction_p <- product %>% select(p.value)
aic_change <- glance(model)$AIC - glance(parallel)$AIC
slopes <- data %>% group_by(sex) %>% group_modify(~ tidy(lm(sbp ~ age, .x))) %>% filter(term == "age")
slope_female <- slopes %>% filter(sex == 0) %>% select(estimate)
slope_male <- slopes %>% filter(sex == 1) %>% pull(estimate)
sex_gap <- augment(model, newdata = tibble(sex = 0:1, age = patient_age)) %>% summarise(diff(.fitted))
sex_meaning <- "d"

#== ex4_1
joining <- function(formula) lm(formula, data) %>% tidy(conf.int = TRUE) %>% filter(term == "joined")
crude_effect <- joining(sbp ~ joined)$estimate
total_effect <- joining(sbp ~ joined + age + bmi) %>% select(estimate)
total_ci <- joining(sbp ~ joined + age + bmi) %>% select(term, estimate, conf.low, conf.high)
with_weight_lost <- joining(sbp ~ joined + age + bmi + weight_lost)$estimate
with_visits <- joining(sbp ~ joined + age + bmi + visits)$estimate
age_meaning <- "c"
n_used <- glance(lm(sbp ~ joined + age + bmi + waist, data)) %>% select(nobs)
waist_vif <- glance(lm(waist ~ joined + age + bmi, data)) %>% transmute(vif = 1 / (1 - r.squared))
gaps_verdict <- "b"

#== ex5_1
crude_rr <- data %>% group_by(treated) %>% summarise(risk = mean(vomited)) %>% summarise(risk[2] / risk[1])
model <- glm(vomited ~ treated + female + hours, binomial, data)
adjusted_or <- tidy(model, exponentiate = TRUE) %>% filter(term == "treated") %>% pull(estimate)
robust <- glm(vomited ~ treated + female + hours, poisson, data) %>% lmtest::coeftest(vcov = sandwich::vcovHC) %>%
  tidy(conf.int = TRUE) %>% filter(term == "treated") %>% mutate(across(c(estimate, conf.low, conf.high), exp))
adjusted_rr <- robust$estimate
adjusted_rr_ci <- robust %>% select(conf.low, conf.high)
risk_if <- function(level) augment(model, newdata = mutate(data, treated = level), type.predict = "response") %>% summarise(risk = mean(.fitted))
risk_treated <- risk_if(1)
risk_untreated <- risk_if(0)
risk_difference <- risk_treated - risk_untreated
nnt <- 1 / abs(risk_difference)
gradient <- function(level) {
  x <- model.matrix(~ treated + female + hours, mutate(data, treated = level))
  colMeans(x * c(dlogis(x %*% coef(model))))
}
change <- gradient(1) - gradient(0)
difference_ci <- risk_difference %>% transmute(margin = 1.96 * sqrt(c(change %*% vcov(model) %*% change)),
                                               low = risk - margin, high = risk + margin) %>% select(-margin)
elsewhere <- "d"

#== ex6_1
logged <- data %>% mutate(bmi5 = bmi / 5) %>% lm(log(crp) ~ bmi5 + age, .)
ratio <- tidy(logged, conf.int = TRUE) %>% filter(term == "bmi5") %>% mutate(across(where(is.numeric), exp))
crp_ratio <- ratio %>% select(estimate)
crp_ratio_ci <- ratio %>% select(conf.low:conf.high)
typical_crp <- augment(logged, newdata = tibble(bmi5 = patient_bmi / 5, age = 50)) %>% transmute(exp(.fitted))
spline <- lm(bone ~ splines::ns(age, knots = c(41, 59), Boundary.knots = c(23, 77)), data)
curvature_f <- anova(lm(bone ~ age, data), spline) %>% as_tibble() %>% slice(2) %>% pull(F)
bone_difference <- predict(spline, tibble(age = c(40, older_age))) %>% diff()
split_r_squared <- data %>% mutate(group = if_else(age >= 50, "older", "younger")) %>% lm(bone ~ group, .) %>% glance() %>% pull(r.squared)
robust <- lm(glucose ~ bmi, data) %>% lmtest::coeftest(vcov = sandwich::vcovHC, type = "HC3") %>% tidy(conf.int = TRUE) %>% filter(term == "bmi")
robust_se <- robust$std.error
robust_ci <- c(robust$conf.low, robust$conf.high)
robust_meaning <- "c"

#== ex7_1
arms <- data %>% group_by(treated) %>% summarise(change = mean(final - baseline))
placebo_change <- arms %>% filter(treated == 0) %>% select(change)
placebo_reason <- "c"
change_effect <- diff(arms$change)
effect <- lm(final ~ treated + baseline, data) %>% tidy(conf.int = TRUE) %>% filter(term == "treated")
ancova_effect <- effect %>% select(estimate)
ancova_ci <- effect %>% select(conf.low, conf.high)
interaction_p <- lm(final ~ baseline + treated * diabetes, data) %>% tidy() %>% slice_tail() %>% pull(p.value)
subgroup_reading <- if_else(interaction_p < 0.05, "a", "b")
naive_se <- lm(sbp ~ treated + baseline, visits) %>% tidy() %>% filter(term == "treated") %>% select(std.error)
mixed <- nlme::lme(sbp ~ treated + baseline, random = ~ 1 | patient, data = visits %>% mutate(patient = factor(patient)))
clustered_se <- summary(mixed)$tTable["treated", "Std.Error"]
icc <- nlme::getVarCov(mixed) / (nlme::getVarCov(mixed) + mixed$sigma^2)

#== ex8_1
small <- glm(readmitted ~ age + admissions + heart_failure, binomial, data)
large <- glm(readmitted ~ ., binomial, data)
events_per_parameter <- data %>% summarise(sum(readmitted) / (ncol(data) - 1))
risk <- predict(small, tibble(age = patient_age, admissions = 2, heart_failure = 1), type = "response")
scored <- function(fit, patients) patients %>% mutate(p = predict(fit, ., type = "response"))
area <- function(patients) survival::concordance(readmitted ~ p, patients)$concordance
apparent_c <- scored(large, data) %>% area()
large_c <- scored(large, new_patients) %>% area()
small_c <- scored(small, new_patients) %>% area()
calibration_slope <- scored(large, new_patients) %>% glm(readmitted ~ qlogis(p), binomial, .) %>% tidy() %>% slice(2) %>% pull(estimate)
observed_over_expected <- scored(large, new_patients) %>% summarise(sum(readmitted) / sum(p))
slope_meaning <- if_else(calibration_slope < 1, "a", "b")
net_benefit <- scored(small, new_patients) %>%
  summarise(mean(p >= threshold & readmitted == 1) - mean(p >= threshold & readmitted == 0) * threshold / (1 - threshold))

#== ex9_1
dizzy_role <- "mediator"
reviewed_role <- "collider"
cohort <- data %>% tidyr::drop_na(frailty)
n_analysed <- cohort %>% tally()
frailty_smd <- cohort %>% group_by(sedative) %>% summarise(m = mean(frailty), v = var(frailty)) %>% summarise(diff(m) / sqrt(mean(v)))
sedative <- function(formula) glm(formula, binomial, cohort) %>% tidy(exponentiate = TRUE, conf.int = TRUE) %>% filter(term == "sedative")
crude_or <- sedative(fell ~ sedative)$estimate
model <- glm(fell ~ sedative + age + female + frailty, binomial, cohort)
adjusted_or <- sedative(formula(model)) %>% select(estimate)
adjusted_or_ci <- sedative(formula(model)) %>% select(conf.low, conf.high)
risk_difference <- cohort %>%
  summarise(mean(predict(model, mutate(cohort, sedative = 1), type = "response") - predict(model, mutate(cohort, sedative = 0), type = "response")))
interaction_p <- glm(fell ~ sedative * female + age + frailty, binomial, cohort) %>% tidy() %>% filter(term == "sedative:female") %>% pull(p.value)
conclusion <- "c"

#== ex1_2
clean <- data %>% distinct() %>%
  mutate(sex = if_else(grepl("^f", sex, ignore.case = TRUE), "female", "male"), cholesterol = na_if(cholesterol, 999),
         height_cm = if_else(height < 3, 100 * height, height))
n_removed <- nrow(data) - n_distinct(data$id)
n_women <- clean %>% count(sex) %>% filter(sex == "female")
n_unknown <- clean %>% summarise(sum(is.na(cholesterol)))
mean_cholesterol <- clean %>% summarise(mean(cholesterol, na.rm = TRUE))
n_converted <- clean %>% filter(height != height_cm) %>% nrow()
mean_bmi <- clean %>% mutate(bmi = weight / (height_cm / 100)^2) %>% pull(bmi) %>% mean()
heaviest <- "c"

#== ex10_1
rates <- data %>% group_by(treated) %>% summarise(rate = sum(attacks) / sum(years))
rate_treated <- rates %>% filter(treated == 1) %>% dplyr::select(rate)
crude_ratio <- rates$rate[2] / rates$rate[1]
treatment <- function(fit) tidy(fit, exponentiate = TRUE, conf.int = TRUE) %>% filter(term == "treated")
poisson_model <- glm(attacks ~ treated + severe + offset(log(years)), poisson, data)
poisson_ratio <- treatment(poisson_model)$estimate
dispersion <- augment(poisson_model, type.residuals = "pearson") %>% summarise(sum(.resid^2) / (n() - 3))
nb_model <- MASS::glm.nb(attacks ~ treated + severe + offset(log(years)), data)
nb_ratio <- treatment(nb_model) %>% pull(estimate)
nb_ratio_ci <- treatment(nb_model)
alpha <- 1 / nb_model$theta
narrower <- "b"
graded <- data %>% mutate(breathless = factor(breathless, ordered = TRUE))
ordinal_model <- MASS::polr(breathless ~ treated + severe, graded, Hess = TRUE)
common_or <- treatment(ordinal_model)$estimate
common_or_ci <- treatment(ordinal_model)[c("conf.low", "conf.high")]

#== ex11_1
shares <- data %>% group_by(case) %>% summarise(share = mean(high_flc))
exposed_cases <- shares %>% filter(case == 1) %>% select(share)
exposed_controls <- shares %>% filter(case == 0) %>% pull(share)
crude_or <- glm(case ~ high_flc, binomial, data) %>% tidy(exponentiate = TRUE) %>% slice(2) %>% select(estimate)
by_set <- data %>% group_by(matched_set) %>% summarise(a = sum(high_flc * case), b = sum(high_flc * (1 - case)))
n_informative <- by_set %>% filter(between(a + b, 1, 2)) %>% tally()
mh_or <- by_set %>% summarise(sum(a * (2 - b)) / sum(b * (1 - a)))
rows <- clogit(case ~ high_flc + log2(creatinine) + strata(matched_set), data) %>% tidy(exponentiate = TRUE, conf.int = TRUE)
adjusted_or <- rows %>% slice(1) %>% select(estimate)
adjusted_or_ci <- rows %>% slice(1) %>% select(conf.low, conf.high)
creatinine_or <- rows$estimate[2]
can_estimate <- "c"

#== ex12_1
at_six <- survfit(Surv(years, died) ~ treated, data) %>% tidy() %>% filter(time <= 6) %>% group_by(strata) %>% slice_tail()
survival_treated <- at_six %>% filter(strata == "treated=1") %>% select(estimate)
survival_control <- at_six %>% filter(strata == "treated=0") %>% pull(estimate)
log_rank_p <- survdiff(Surv(years, died) ~ treated, data) %>% glance() %>% select(p.value)
ratios <- function(patients) coxph(Surv(years, died) ~ treated + age + many_nodes, patients) %>% tidy(exponentiate = TRUE, conf.int = TRUE)
hazard_ratio <- ratios(data) %>% filter(term == "treated") %>% select(estimate)
hazard_ratio_ci <- ratios(data) %>% filter(term == "treated") %>% select(conf.low, conf.high)
meaning <- "d"
nodes_early <- data %>% mutate(died = died * (years <= 2), years = pmin(years, 2)) %>% ratios() %>% slice(3) %>% pull(estimate)
nodes_late <- data %>% filter(years > 2) %>% ratios() %>% slice(3) %>% pull(estimate)
