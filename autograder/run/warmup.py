"""Does once, before any fork, the work that every notebook would otherwise repeat."""

import sys

from autograder.run.job import Limits
from autograder.run.shell import NotebookShell

IMPORTS = """
import numpy as np
import pandas as pd
import matplotlib.pyplot as plt
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
import autograder.exercise.seeding  # A confined notebook cannot read this package.
"""

# Libraries import modules, compile patterns and fill caches on first use, and Python specialises the code
# that it has run a few times. These made-up data go down the paths that course work takes.
REHEARSAL = (
    """
import hashlib, io
from statsmodels.stats import diagnostic, outliers_influence
from statsmodels.sandbox.tools import cross_val
from autograder.answers import encode
rng = np.random.default_rng(0)
data = pd.DataFrame({"x": rng.normal(50, 9, 90).round(1), "g": rng.choice(["a", "b"], 90)})
data["y"] = data["x"] + rng.normal(0, 9, 90)
data["d"] = rng.binomial(1, 0.4, 90)
data = pd.read_csv(io.StringIO(data.to_csv(index=False))).dropna()
data.groupby("g")["y"].mean(), pd.crosstab(data["g"], data["d"])
data.describe()
""",
    """
linear = smf.ols("y ~ x * C(g) + I(x ** 2)", data=data).fit()
logistic = smf.logit("d ~ x + g", data=data).fit()
smf.glm("d ~ x", data=data, family=sm.families.Binomial()).fit()
linear.get_prediction(data.head(1)).summary_frame(), linear.get_influence().cooks_distance
encode(np.exp(logistic.conf_int()).loc["x"]), encode(linear.params["x"])
print(logistic.summary())
linear.summary()
""",
    """
fig, ax = plt.subplots()
ax.scatter(data["x"], data["y"], alpha=0.5, label="Data")
ax.plot(data["x"], linear.fittedvalues, color="red", label="Fit")
ax.axhline(0, linestyle="--")
ax.set(xlabel="Age (years)", ylabel="Pressure (mmHg)", title="Title")
ax.legend()
plt.show()
""",
)


def load_libraries(shell: NotebookShell) -> None:
    _run_and_forget(shell, (IMPORTS,))


def warm_up(shell: NotebookShell) -> None:
    _run_and_forget(shell, (IMPORTS, *REHEARSAL))


def _run_and_forget(shell: NotebookShell, cells: tuple[str, ...]) -> None:
    streams = sys.stdout, sys.stderr
    shell.capture(Limits(), before_statement=lambda: None)
    try:
        for cell in cells:
            if error := shell.execute(cell):
                raise error
    finally:
        sys.stdout, sys.stderr = streams
    shell.reset()
