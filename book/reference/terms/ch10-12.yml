Baseline hazard: In a Cox model, the hazard over time of a patient whose predictors are all zero.
Case-control study: A study that recruits people with a disease (cases) and a sample of the population that they came from (controls), and compares their past exposures.
Cause-specific hazard ratio: A hazard ratio for one kind of event, among people who have so far had neither that event nor a competing one.
Conditional logistic regression: Logistic regression for matched sets, which compares each case only with its own controls.
Cumulative incidence: The probability of having a given kind of event by a stated time, when competing events can also happen.
Discordant pair: A matched pair in which one member is exposed and the other is not.
Dispersion statistic: The Pearson chi-squared of a count model divided by its residual degrees of freedom. It is near 1 when the counts vary as much as the model assumes.
Effect modification: A difference in the effect of an exposure between groups of people. In a regression it appears as an interaction.
Incidence rate: The number of events divided by the total time for which people were at risk.
Landmark analysis: A survival analysis that starts at a fixed time after entry, with the patients who are still at risk, grouped by what has happened up to that time.
Mantel–Haenszel odds ratio: A weighted average of the odds ratios in several 2×2 tables, one for each level of a confounder.
Matching: Choosing controls who have the same values as the cases for some variables, such as age and sex.
Median survival: The time at which a survival curve falls to one half.
Negative binomial model: A regression for counts that allows more variation than the Poisson model. Its exponentiated coefficients are rate ratios.
Non-informative censoring: The assumption that people who are censored have the same future risk as similar people who remain in the study.
Offset: A term of a regression whose coefficient is fixed at 1. In a model of rates it is the logarithm of the follow-up time.
Ordinal outcome: An outcome whose categories have an order, such as mild, moderate and severe, but need not be equally far apart.
Outlier: A value that lies far from the others. It may be an error or a real, unusual observation.
Person-years: The follow-up times of all the people in a group, in years, added together.
Poisson regression: A regression for counts or rates, in which the predictors add up to the logarithm of the expected count.
Proportional odds model: A regression for an ordinal outcome, with one odds ratio for each predictor that applies at every cut of the scale. Also called ordinal logistic regression.
Recall bias: Bias that arises when people with a disease remember or report their past exposures differently from people without it.
Restricted mean survival time: The mean time lived without the event up to a chosen time. It is the area under the survival curve up to that time.
Risk set: The people who are still being followed, and have not yet had the event, just before a given time.
Risk-set sampling: Choosing the controls for each case from the people who were still at risk when that case occurred. Also called incidence density sampling.
Schoenfeld residual: In a Cox model, a predictor's value in the patient who had an event, minus the value that the model expected. A trend with time suggests that hazards are not proportional.
Selection bias: Bias that arises from the way in which people enter a study or an analysis, as when the choice of controls depends on their exposure.
Stratum: A group of people who have the same value of a variable, such as one age band. The plural is strata.
Time-varying exposure: An exposure whose value can change during a person's follow-up.
