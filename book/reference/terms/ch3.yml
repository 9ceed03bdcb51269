adjusted estimate: A coefficient from a model with other predictors in it. It compares people who are alike in those predictors. The estimate without them is called crude or unadjusted.
Adjusted R²: R² with a penalty for each predictor, so that adding a useless one does not raise it on average.
AIC: Akaike's information criterion, −2 log L + 2k. Of models fitted to the same outcome in the same people, the one with the lowest AIC is expected to predict best.
centring: Subtracting a typical value from a predictor, so that zero is meaningful. It changes the intercept and the main effect of anything the predictor interacts with, but no prediction.
collinearity: Strong correlation among predictors. It makes their separate coefficients imprecise.
confounder: A common cause of the exposure and the outcome. Unless it is allowed for, it distorts the estimate of the exposure's effect.
Cook's distance: A measure of how far a model's fitted values move when one observation is left out. It combines the observation's residual and its leverage.
deviance: Twice the gap in log likelihood between a model and one that fits the data perfectly. For a binary outcome with one row per person it is −2 log L.
direct effect: The part of an exposure's effect that does not pass through a given mediator.
homoscedasticity: Equal variance of the errors at all values of the predictors. Its absence is heteroscedasticity.
indicator variable: A variable that is 1 for the members of one category and 0 for everyone else. Also called a dummy variable.
instrumental variable: A variable that affects the exposure, shares no cause with the outcome, and affects the outcome only through the exposure.
interaction: The dependence of one predictor's association with the outcome on the value of another, modelled by their product. It depends on the scale, such as differences or ratios.
leverage: How unusual an observation's predictor values are, and so how much it is able to move the fitted line.
likelihood: The probability (or probability density) of the observed data under a model, regarded as a function of the model's parameters.
likelihood-ratio test: A test of a model against a larger one that contains it. Twice the gain in log likelihood is compared with a chi-squared distribution, with one degree of freedom for each added coefficient.
linear predictor: The intercept plus each predictor multiplied by its coefficient. In logistic regression it is the log odds. In a Cox model it has no intercept.
logistic regression: A model for a binary outcome in which the log odds are a linear function of the predictors. Its exponentiated coefficients are odds ratios.
logit: The natural logarithm of the odds, log(p / (1 − p)). Its inverse, the expit, turns log odds back into a probability.
maximum likelihood: Estimating parameters by the values that make the observed data most probable.
mediator: A variable on the causal pathway from the exposure to the outcome. Adjusting for it removes part of the exposure's effect.
multiple regression: Regression with more than one predictor. Also called multivariable regression.
overfitting: Fitting the chance patterns of one sample, so that a model does worse in new patients than in those it was fitted to.
Q-Q plot: A plot of sorted values against those expected from a normal distribution. Normal data lie near a straight line.
reference group: The category with no indicator of its own, against which the other categories are compared.
standardised residual: A residual divided by its estimated standard deviation. When that estimate leaves out the observation itself, the result is called a studentised residual.
total effect: The effect of an exposure on an outcome by all pathways together.
binned residual plot: A plot of the mean residual in groups of patients, formed by a predictor or by predicted risk. It is used to check the shape of a logistic model.
Hosmer–Lemeshow test: A test of a logistic model that compares observed and expected events in groups formed by predicted risk. Its result depends on the number of groups.
