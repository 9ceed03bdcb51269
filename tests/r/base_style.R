# Answers in base R, written by a model from the prompts, in other ways than the worked solutions.

#== ex1_1
tab <- with(data, table(smoker, complication))
risks <- prop.table(tab, 1)[, "1"]
risk_smokers = risks[2]
odds_smokers = tab[2, 2] / tab[2, 1]
risk_difference = diff(risks)
risk_ratio = risks[2] / risks[1]
fit = glm(complication ~ smoker, data = data, family = "binomial")
odds_ratio = round(exp(fit$coefficients[2]), 3)
odds_ratio_ci = odds_ratio * exp(c(-1, 1) * qnorm(.975) * sqrt(sum(1 / tab)))
ratio_meaning = 'C'

#== ex2_1
slope <- cov(data$bmi, data$glucose) / var(data$bmi)
intercept <- mean(data$glucose) - slope * mean(data$bmi)
model <- lm(glucose ~ bmi, data)
residual_sd <- summary(model)$sigma
slope_se <- summary(model)$coefficients[2, 2]
slope_ci <- confint(model, "bmi")
mean_ci <- predict(model, list(bmi = patient_bmi), interval = "conf")
prediction_interval <- round(predict(model, list(bmi = patient_bmi), interval = "pred")[2:3], 1)
larger_study <- "a"

#== ex3_1
attach(data)
model <- lm(sbp ~ age)
intercept <- model$coef[1]
slope <- round(model$coef[2], 4)
slope_ci <- confint(model, 2, level = 0.95)
r_squared <- cor(age, sbp)^2
new <- data.frame(age = patient_age)
mean_ci <- predict(model, newdata = new, interval = "confidence")
prediction_interval <- as.data.frame(predict(model, newdata = new, interval = "prediction"))[c("lwr", "upr")]
slope_meaning <- "b."

#== ex3_2
age_unadjusted <- lm(data$sbp ~ data$age)$coefficients[[2]]
bmi_unadjusted <- lm(data$sbp ~ data$bmi)$coefficients[[2]]
data$sex <- factor(data$sex, labels = c("woman", "man"))
model <- lm(sbp ~ ., data = data)
rows <- summary(model)$coefficients
age_adjusted <- rows["age", "Estimate"]
bmi_adjusted <- rows["bmi", 1]
age_adjusted_ci <- age_adjusted + c(-1.96, 1.96) * rows["age", 2]
adj_r_squared <- signif(summary(model)$adj.r.sq, 4)
role_of_bmi <- "b"; role_of_age <- "a"

#== ex3_3
model <- glm(chd ~ age + factor(male) + factor(smoker) + cholesterol, family = binomial(link = "logit"), data = data)
ratios <- exp(coef(model))
male_or <- round(ratios[3], 2)
smoker_or <- round(ratios[4], 2)
age_or <- ratios["age"]^10
cholesterol_or <- exp(coef(glm(chd ~ age + male + smoker + I(cholesterol / 10), binomial, data)))[5]
ends <- exp(confint(model))
smoker_or_ci <- ends[4, ]
risk <- plogis(sum(coef(model) * c(1, patient_age, 1, 1, patient_cholesterol)))
sex_conclusion <- ifelse(ends[3, 1] > 1, "a", "b")

#== ex3_4
model <- lm(sbp ~ age, data)
shapiro_p <- shapiro.test(model$residuals)$p.value
breusch_pagan_p <- pchisq(nrow(data) * summary(lm(resid(model)^2 ~ data$age))$r.squared, 1, lower.tail = FALSE)
test_conclusion <- if (shapiro_p < .05) { if (breusch_pagan_p < .05) "d" else "b" } else if (breusch_pagan_p < .05) "c" else "a"
largest_residual <- sort(abs(MASS::studres(model)), decreasing = TRUE)[1]
cooks <- cooks.distance(model)
max_cooks_d <- cooks[which.max(cooks)]
most_influential <- which(cooks == max(cooks)) - 1
n_flagged <- length(which(cooks > 4 / length(cooks)))
clinics <- list(clinic_a, clinic_b, clinic_c)
faults <- rep("funnel", 3)
faults[which.max(sapply(clinics, function(d) max(d$age)))] <- "point"
bend <- sapply(clinics, function(d) coef(lm(sbp ~ age + I(age^2), d))[3])
faults[which.max(bend)] <- "curve"
fault_a <- faults[1]; fault_b <- faults[2]; fault_c <- faults[3]

#== ex3_5
data$sex <- as.factor(data$sex)
parallel <- lm(sbp ~ age + sex, data)
model <- update(parallel, . ~ . + age:sex)
interaction <- tail(coef(model), 1)
interaction_ci <- confint(model)[4, ]
interaction_p <- anova(parallel, model)$"Pr(>F)"[2]
aic_change <- diff(AIC(parallel, model)$AIC)
slope_female <- coef(lm(sbp ~ age, data, subset = sex == 0))[2]
slope_male <- coef(lm(sbp ~ age, data, subset = sex == 1))[2]
sex_gap <- diff(predict(model, data.frame(age = patient_age, sex = c("0", "1"))))
sex_meaning <- "d"

#== ex4_1
crude_effect <- diff(t.test(sbp ~ joined, data)$estimate)
total <- lm(sbp ~ age + bmi + joined, data)
total_effect <- coef(total)[4]
total_ci <- confint(total, "joined")
with_weight_lost <- coef(update(total, . ~ . + weight_lost))["joined"]
with_visits <- coef(update(total, . ~ . + visits))["joined"]
age_meaning <- "c"
n_used <- sum(complete.cases(data))
waist_vif <- solve(cor(na.omit(data)[c("waist", "joined", "age", "bmi")]))[1, 1]
gaps_verdict <- "b"

#== ex5_1
crude_rr <- mean(data$vomited[data$treated == 1]) / mean(data$vomited[data$treated == 0])
model <- glm(vomited ~ treated + female + hours, binomial, data)
adjusted_or <- exp(coef(model))[2]
counts <- glm(vomited ~ treated + female + hours, poisson(link = "log"), data)
adjusted_rr <- exp(coef(counts))[2]
adjusted_rr_ci <- exp(lmtest::coefci(counts, vcov = sandwich::sandwich))["treated", ]
everyone <- nobody <- data
everyone$treated <- 1
nobody$treated <- 0
p1 <- predict(model, everyone, type = "response")
p0 <- predict(model, nobody, type = "response")
risk_treated <- mean(p1)
risk_untreated <- mean(p0)
risk_difference <- mean(p1 - p0)
nnt <- ceiling(-1 / risk_difference)
slopes <- colMeans(model.matrix(~ treated + female + hours, everyone) * p1 * (1 - p1)) -
  colMeans(model.matrix(~ treated + female + hours, nobody) * p0 * (1 - p0))
difference_ci <- risk_difference + c(-1.96, 1.96) * c(sqrt(t(slopes) %*% vcov(model) %*% slopes))
elsewhere <- "d"

#== ex6_1
data$log_crp <- log(data$crp)
logged <- lm(log_crp ~ age + bmi, data)
crp_ratio <- exp(coef(logged)["bmi"])^5
crp_ratio_ci <- exp(confint(logged, "bmi") * 5)
typical_crp <- exp(sum(coef(logged) * c(1, 50, patient_bmi)))
line <- lm(bone ~ age, data)
spline <- lm(bone ~ splines::ns(age, knots = c(41, 59), Boundary.knots = c(23, 77)), data)
curvature_f <- anova(line, spline)[2, "F"]
bone_difference <- predict(spline, list(age = older_age)) - predict(spline, list(age = 40))
split_r_squared <- summary(lm(bone ~ cut(age, c(0, 50, 100), right = FALSE), data))$r.squared
tested <- lmtest::coeftest(lm(glucose ~ bmi, data), vcov = sandwich::vcovHC)
robust_se <- tested[2, 2]
robust_ci <- confint(tested)[2, ]
robust_meaning <- "c"

#== ex7_1
change <- data$final - data$baseline
placebo_change <- tapply(change, data$treated, mean)[1]
placebo_reason <- "c"
change_effect <- mean(change[data$treated == 1]) - placebo_change
ancova <- aov(final ~ baseline + treated, data)
ancova_effect <- coef(ancova)["treated"]
ancova_ci <- confint(ancova)["treated", ]
interaction_p <- drop1(lm(final ~ baseline + treated * diabetes, data), test = "F")["treated:diabetes", "Pr(>F)"]
subgroup_reading <- if (interaction_p < 0.05) "a" else "b"
ordinary <- lm(sbp ~ treated + baseline, visits)
naive_se <- summary(ordinary)$coef["treated", 2]
clustered_se <- sqrt(sandwich::vcovCL(ordinary, cluster = ~patient)["treated", "treated"])
variances <- as.numeric(nlme::VarCorr(nlme::lme(sbp ~ treated + baseline, visits, ~ 1 | patient))[, 1])
icc <- variances[1] / sum(variances)

#== ex8_1
small <- glm(readmitted ~ age + admissions + heart_failure, binomial, data)
large <- glm(readmitted ~ ., binomial, data)
events_per_parameter <- table(data$readmitted)["1"] / 20
risk <- predict(small, list(age = patient_age, admissions = 2, heart_failure = 1), "response")
area <- function(y, p) wilcox.test(p[y == 1], p[y == 0])$statistic / (sum(y) * sum(1 - y))
apparent_c <- area(data$readmitted, fitted(large))
y <- new_patients$readmitted
p <- predict(large, new_patients, "response")
large_c <- area(y, p)
small_c <- area(y, predict(small, new_patients))
calibration_slope <- coef(glm(y ~ qlogis(p), binomial))[2]
observed_over_expected <- mean(y) / mean(p)
slope_meaning <- if (calibration_slope < 1) "a" else "b"
counts <- table(predict(small, new_patients, "response") >= threshold, y)
net_benefit <- (counts["TRUE", "1"] - counts["TRUE", "0"] * threshold / (1 - threshold)) / length(y)

#== ex9_1
dizzy_role <- "Mediator"
reviewed_role <- "collider"
cohort <- subset(data, complete.cases(fell, sedative, age, female, frailty))
n_analysed <- dim(cohort)[1]
frailty_smd <- with(cohort, diff(tapply(frailty, sedative, mean)) / sqrt(mean(tapply(frailty, sedative, var))))
crude_or <- exp(coef(glm(fell ~ sedative, binomial, cohort)))[2]
model <- glm(fell ~ sedative + age + female + frailty, binomial, data)
adjusted_or <- round(exp(coef(model))[2], 2)
adjusted_or_ci <- round(exp(confint(model, "sedative")), 2)
risk_difference <- mean(predict(model, within(cohort, sedative <- 1), "response") -
                          predict(model, within(cohort, sedative <- 0), "response"))
interaction_p <- anova(model, update(model, . ~ . + sedative:female), test = "LRT")[2, "Pr(>Chi)"]
conclusion <- "c"

#== ex1_2
clean <- data[!duplicated(data$id), ]
n_removed <- sum(duplicated(data))
n_women <- table(tolower(substr(trimws(clean$sex), 1, 1)))["f"]
known <- with(clean, cholesterol[!is.na(cholesterol) & cholesterol != 999])
n_unknown <- nrow(clean) - length(known)
mean_cholesterol <- round(mean(known), 1)
n_converted <- length(which(clean$height < 100))
mean_bmi <- with(clean, mean(weight / ifelse(height < 3, height, height / 100)^2))
heaviest <- "c"

#== ex10_1
totals <- aggregate(cbind(attacks, years) ~ treated, data, sum)
rate_treated <- with(totals[2, ], attacks / years)
crude_ratio <- poisson.test(rev(totals$attacks), rev(totals$years))$estimate
poisson_model <- glm(attacks ~ severe + treated, offset = log(years), family = "poisson", data = data)
poisson_ratio <- exp(coef(poisson_model))[3]
dispersion <- summary(update(poisson_model, family = quasipoisson))$dispersion
nb_model <- MASS::glm.nb(attacks ~ treated + severe + offset(log(years)), data)
nb_ratio <- exp(nb_model$coefficients["treated"])
nb_ratio_ci <- exp(confint(nb_model))[2, ]
alpha <- round(1 / nb_model$theta, 3)
narrower <- "b"
data$breathless <- factor(data$breathless)
ordinal_model <- MASS::polr(breathless ~ treated + severe, data)
common_or <- exp(coef(ordinal_model))[1]
common_or_ci <- exp(confint(ordinal_model))["treated", ]

#== ex11_1
tab <- xtabs(~ case + high_flc, data)
exposed_cases <- prop.table(tab, 1)[2, 2]
exposed_controls <- prop.table(tab, 1)[1, 2]
crude_or <- tab[1, 1] * tab[2, 2] / (tab[1, 2] * tab[2, 1])
n_informative <- sum(tapply(data$high_flc, data$matched_set, var) > 0)
mh_or <- mantelhaen.test(data$case, data$high_flc, data$matched_set)$estimate
data$doublings <- log(data$creatinine, 2)
model <- clogit(case ~ high_flc + doublings + strata(matched_set), data)
adjusted_or <- summary(model)$conf.int[1, 1]
adjusted_or_ci <- summary(model)$conf.int[1, c("lower .95", "upper .95")]
creatinine_or <- summary(model)$coefficients[2, "exp(coef)"]
can_estimate <- "c"

#== ex12_1
at_six <- function(arm) summary(survfit(Surv(years, died) ~ 1, data[data$treated == arm, ]), times = 6)$surv
survival_treated <- round(at_six(1), 3)
survival_control <- round(at_six(0), 3)
log_rank_p <- 1 - pchisq(survdiff(Surv(years, died == 1) ~ treated, data)$chisq, 1)
outcome <- Surv(data$years, data$died)
model <- coxph(outcome ~ treated + age + many_nodes, data, ties = "breslow")
hazard_ratio <- exp(model$coefficients[1])
hazard_ratio_ci <- summary(model)$conf.int["treated", ]
meaning <- "d"
periods <- survSplit(Surv(years, died) ~ ., data, cut = 2, episode = "period")
in_period <- function(n) coxph(Surv(tstart, years, died) ~ treated + age + many_nodes, periods[periods$period == n, ])
nodes_early <- exp(coef(in_period(1)))[3]
nodes_late <- exp(coef(in_period(2)))[3]
