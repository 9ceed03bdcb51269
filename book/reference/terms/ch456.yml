Causal diagram: A drawing of assumptions about what causes what, with an arrow from each cause to its effect and no loops. Also called a directed acyclic graph (DAG).
Back-door path: A path in a causal diagram that joins exposure to outcome and starts with an arrow pointing into the exposure. Left open, it produces confounding.
Collider: A variable at which two arrows meet head to head on a path. Adjusting for it, or selecting patients by it, can create an association between its causes.
Adjustment set: The variables that are adjusted for so as to close every back-door path between one exposure and one outcome. For a total effect, it should hold nothing that the exposure causes.
Table 2 fallacy: Reading every coefficient of one model as the same kind of causal effect, although the model was built to estimate the effect of only one exposure.
Stepwise selection: Adding or removing predictors one at a time according to their p-values or AIC. The p-values and intervals of the final model ignore the search, so they are not valid.
Winner's curse: The tendency of an estimate that was picked for being large or significant to exaggerate the true value.
Collinearity: The situation in which one predictor can be largely predicted from the others, so that their separate coefficients are imprecise.
Variance inflation factor: The factor by which the variance of a coefficient exceeds what it would be if its predictor were uncorrelated with the others, all else being equal. Abbreviated VIF.
Complete-case analysis: An analysis of only those people who have a value for every variable in the model.
Missing completely at random: The chance that a value is missing depends on none of the variables in the analysis, seen or unseen. Abbreviated MCAR.
Missing at random: Given the values that were recorded, the chance that a value is missing does not depend on the values that were not. Abbreviated MAR.
Missing not at random: The chance that a value is missing depends on unrecorded values, even after allowing for the recorded ones. Abbreviated MNAR.
Multiple imputation: Filling in missing values several times with plausible random draws, analysing each completed data set, and pooling the results.
Rubin's rules: The formulas that pool estimates from multiply imputed data sets, adding the variance between the imputations to the variance within them.
Generalised linear model: A regression defined by a link function, which sets the scale on which predictors add, and a family, which describes how outcomes vary around their mean. Abbreviated GLM.
Link function: The transformation of the mean outcome that a model sets equal to a sum of predictors, such as the logit or the logarithm.
Log-binomial model: A regression for a binary outcome that is linear in the logarithm of risk, so that exponentiated coefficients are risk ratios.
Robust Poisson model: A Poisson regression of a binary outcome with robust standard errors, used to estimate risk ratios. Also called modified Poisson regression.
Standardisation: Predicting everyone's outcome with and without an exposure and averaging each set of predictions, so that the two conditions are compared in the same population. Also called g-computation.
Number needed to treat: How many people must be treated for a stated time for one fewer, on average, to have the outcome. It is one divided by the size of the risk difference. For a harmful exposure it is the number needed to harm.
Bootstrap: Estimating the uncertainty of a result by repeating the whole analysis on many samples drawn, with replacement, from the data.
Marginal effect: A comparison of the average outcome of a whole population under two exposures.
Conditional effect: A comparison of two exposures among people who share the same values of the other predictors.
Non-collapsibility: The property of the odds ratio that its value for a whole population need not be an average of its values within subgroups, even without confounding.
Separation: The situation in which a predictor, or a combination of predictors, picks out people who all have the same outcome, so that a logistic coefficient has no finite estimate.
Firth's method: A penalised form of logistic regression that reduces small-sample bias in the coefficients and gives finite estimates under separation.
Geometric mean: The exponential of the mean of the logarithms. It equals the median when the logarithms are symmetric, and never exceeds the ordinary mean.
Restricted cubic spline: A smooth curve made of cubic pieces joined at knots and constrained to be straight beyond the outer knots. Also called a natural cubic spline.
Knot: A value of a predictor at which two pieces of a spline join.
Residual confounding: Confounding that remains after adjustment because a confounder was measured poorly, grouped coarsely or modelled with the wrong shape.
Robust standard error: A standard error that uses each observation's own residual in place of an assumed variance. Also called a sandwich or heteroscedasticity-consistent standard error.
Propensity score: A person's probability of being exposed or treated, given the measured confounders.
Inverse probability weighting: Weighting each person by 1 divided by the probability of the exposure that they really had, so that the exposure groups become alike in the measured confounders. Abbreviated IPW or IPTW.
Positivity: The condition that every kind of person in a study has some chance of each exposure. Without it, the groups do not overlap and cannot be compared.
Average treatment effect: The mean outcome if everyone in a population were exposed, minus the mean outcome if nobody were. Abbreviated ATE.
Measurement error: The difference between a recorded value and the true or usual value that it is meant to represent.
Regression dilution: The bias of a slope towards zero that is caused by random measurement error in the predictor. Also called attenuation.
Reliability: The share of a measurement's variance that comes from true differences between people, and not from error. Also called the regression dilution ratio.
Misclassification: Measurement error in a categorical variable, which puts some people in the wrong group.
