Analysis of covariance: A linear regression of an outcome on the treatment group and the baseline value of that outcome, and perhaps other covariates. Known as ANCOVA.
Baseline table: The table, usually a paper's first, that describes the participants at the start of the study, by exposure or treatment group.
C-statistic: The probability that a model gives a higher risk to a random patient with the outcome than to a random patient without it. For a binary outcome it equals the area under the ROC curve.
Calibration: The agreement between predicted risks and the proportions of patients who really have the outcome.
Calibration slope: The coefficient from regressing the outcome on a model's linear predictor. It is ideally 1, and below 1 when predictions are too extreme.
Censoring: The end of a person's follow-up before the event has occurred, so that the time to the event is known only to be longer than the time observed.
Change score: A patient's measurement after treatment minus the same measurement at baseline.
Cluster-robust standard error: A standard error that allows any correlation within clusters, provided that the clusters are independent and numerous.
Clustered data: Observations that come in groups whose members resemble one another, such as visits by one patient or patients in one hospital.
Competing risk: An event, such as death from another cause, that makes the event of interest impossible.
Cox model: A regression for the time to an event, in which predictors multiply a baseline hazard whose shape is left unspecified.
Decision curve: A plot of the net benefit of several strategies against the risk threshold for acting.
Design effect: The factor by which clustering multiplies the variance of an estimate, compared with the same number of independent observations.
Discrimination: A model's ability to give higher risks to patients who have the outcome than to those who do not.
Events per parameter: The number of patients with the rarer outcome, divided by the number of coefficients considered for a model, apart from the intercept.
External validation: Testing a finished prediction model, unchanged, in patients from another place or time.
Forest plot: A figure that stacks several estimates, each a point with its confidence interval, along one axis.
Generalised estimating equations: A way of fitting a regression to clustered data that weights observations by a working correlation and uses cluster-robust standard errors. Known as GEE, it estimates population-average effects.
Hazard: The rate at which events occur at a given moment among people who have not yet had one.
Hazard ratio: The hazard in one group divided by the hazard in another at the same moment of follow-up. It is not a risk ratio.
Immortal time bias: The false advantage that a group gains when its members had to remain free of the outcome for some time in order to be counted in it.
Interaction test: A test of whether an effect differs between subgroups, or across the values of another variable.
Internal validation: Estimating how a model will perform in new patients from the same source, using only the development data, as by the bootstrap or cross-validation.
Intraclass correlation: The share of the variance that lies between clusters, which is also the correlation between two members of one cluster. Known as the ICC.
Kaplan–Meier estimate: An estimate of the probability of remaining free of an event over time, which uses each person for as long as they were followed.
Linear predictor: The sum of each coefficient times the patient's value, plus any intercept. In a logistic model it is the patient's log-odds.
Log-rank test: A test that compares the survival curves of two or more groups over the whole of follow-up.
Mixed model: A regression with both fixed effects, common to everyone, and random effects, which vary between patients or other clusters.
Multiplicity: The growing chance of at least one false-positive result as more tests are made.
Net benefit: True positives minus weighted false positives, per patient. The weight is the odds of the risk threshold for acting.
Optimism: The amount by which a model's performance in its development data is expected to exceed its performance in new patients.
Overdispersion: More variation in counts than a model allows. A Poisson model assumes that the variance equals the mean.
Overfitting: Fitting the chance patterns of a sample as if they were real, so that a model does worse in new data than in its own.
Prediction model: A rule that combines a patient's characteristics to estimate the probability of a present condition or a future outcome.
Proportional hazards: The assumption that a hazard ratio stays the same throughout follow-up.
Random intercept: A cluster's own departure from the overall level of the outcome, treated as a draw from a distribution.
Rate ratio: The number of events per unit of time in one group, divided by that in another.
Regression to the mean: The tendency of an extreme measurement to be followed by one nearer the average, because part of it was chance.
Reporting guideline: A checklist of what the report of a particular kind of study should tell its readers.
Reverse causation: An association that arises because the outcome, or its early stages, affects the supposed cause.
ROC curve: A plot of sensitivity against one minus specificity over every possible threshold. ROC stands for receiver operating characteristic.
Sensitivity analysis: A repeat of an analysis under other reasonable choices or assumptions, to see whether the conclusion depends on them.
Shrinkage: Pulling coefficients towards zero so that predictions are less extreme and suit new patients better.
Standardised mean difference: The difference between two groups' means, divided by their pooled standard deviation.
Statistical analysis plan: A document, written before the results are seen, that specifies how a study's data will be analysed.
STROBE: The reporting guideline for cohort, case–control and cross-sectional studies (Strengthening the Reporting of Observational Studies in Epidemiology).
Subgroup analysis: An examination of whether a treatment's effect differs between groups of patients defined at baseline.
TRIPOD: The reporting guideline for studies that develop or validate a prediction model. Its current version is TRIPOD+AI.
Power: The probability that a study gives a statistically significant result when the true effect has a stated size.
Type I error: A statistically significant result when the null hypothesis is true. Also called a false positive.
Type II error: A result that is not statistically significant although there is a real effect. Its probability is 1 minus the power.
Calibration intercept: The intercept of a logistic regression of the outcome on a model's linear predictor, whose coefficient is fixed at 1. It is ideally 0, and below 0 when the predicted risks are too high on average.
Case mix: The kinds of patient in a study, described by the distribution of their characteristics and risks.
Model updating: Correcting a prediction model for a new setting, for example by estimating a new intercept or baseline risk while keeping its other coefficients.
