autocorrelation: Correlation between the errors of observations that are near each other in time or in some other order.
bias: Systematic error, which makes estimates miss the truth on average. Bias from the design or the measurements does not shrink as a study grows.
centring: Subtracting a typical value from a predictor, so that the intercept describes patients at that value. The fitted values do not change.
confidence interval: A range of parameter values that are compatible with the data. If the model's assumptions hold, 95% intervals contain the true value in 95% of studies.
correlation: A number from −1 to 1, written r, that measures how closely two variables follow a straight line. It has no units and treats the two variables alike.
data frame: A table in pandas or R, with a row for each observation and a named column for each variable.
degrees of freedom: The number of independent pieces of information behind a sum of squares. For the residuals, it is the number of observations minus the number of coefficients.
error: The unobservable difference between a patient's outcome and the true mean for patients with the same predictor values. Compare residual.
estimate: A number calculated from a sample to approximate an unknown parameter.
extrapolation: Using a model at predictor values outside the range of the data to which it was fitted.
fitted value: The mean outcome that a fitted model gives for a patient's predictor values.
heteroscedasticity: Unequal variance, in which the errors are more spread out for some predictor values than for others.
intercept: The model's value when every predictor is zero. In linear regression, it is the mean outcome there.
kernel: The program that runs a notebook's code and remembers its variables until it is restarted.
least squares: The method that chooses the coefficients which make the sum of the squared residuals as small as possible.
model formula: A short description of a model, such as sbp ~ age + bmi, with the outcome left of the tilde and the predictors right of it.
notebook: A document that holds text, code that can be run, and that code's results. Its file name ends in .ipynb.
null hypothesis: The claim that a test assumes in order to calculate a p-value, usually that a difference or slope is zero.
odds: The probability of an event divided by the probability of no event. A risk of 0.2 is odds of 0.25.
odds ratio: The odds of an event in one group divided by the odds in a reference group. It is close to the risk ratio when the event is rare in both.
outcome: The variable that a model describes or predicts. Also called the response or dependent variable.
p-value: The probability of a result at least as extreme as the one observed, if the null hypothesis and the model's other assumptions are true.
parameter: A fixed but unknown number that describes a population, such as its mean or its true slope.
prediction interval: A range for the outcome of one new patient. It allows for both the uncertainty in the fitted model and the variation between patients.
predictor: A variable used to describe or predict the outcome. Also called a covariate, explanatory variable or independent variable.
Q-Q plot: A plot of sorted values against those expected from a normal distribution. A normal sample lies near a straight line.
R-squared: The share of the variation in the outcome that a linear model accounts for in the data to which it was fitted, from 0 to 1.
residual: A patient's observed outcome minus the fitted value. Compare error.
residual plot: A plot of residuals against fitted values or a predictor, used to look for curvature, unequal variance and outliers.
residual standard deviation: The estimated standard deviation of the errors, which is the typical distance of a patient from the line. R calls it the residual standard error.
risk: The probability of an event over a stated period, estimated by the number who have it divided by the number in the group.
risk difference: The risk in one group minus the risk in a reference group, often given in percentage points.
risk ratio: The risk in one group divided by the risk in a reference group. Also called relative risk.
sampling distribution: The distribution of the values that an estimate would take if the study were repeated many times.
slope: The difference in mean outcome between groups that differ by one unit of a predictor.
standard deviation: A measure of how far individual values typically lie from their mean. Its square is the variance.
standard error: The standard deviation of an estimate over repeated studies, usually itself estimated from one study. It measures precision.
sum of squares: A total of squared distances. In linear regression, the total sum of squares splits into a regression part and a residual part.
dictionary: In Python, a collection of values that are found by their names, called keys. It is written in curly brackets.
function: A named piece of code that takes values, called arguments, and returns a result.
list: In Python, a collection of values in order, written in square brackets. The first position is 0.
loop: Code that repeats the same lines once for each value in a list or range.
