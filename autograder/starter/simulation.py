"""The study that an exercise starts from when no table is given. `simulate` is copied into its key."""

from typing import no_type_check

import pandas as pd

FORMULA = "sbp ~ bmi + age"
LABELS = {"sbp": "systolic pressure (mmHg)", "bmi": "body mass index (kg/m²)", "age": "age (years)"}


@no_type_check
def simulate(rng, n=150):
    age = rng.uniform(30, 75, n).round()
    bmi = 20 + 0.15 * age + rng.normal(0, 3, n)
    sbp = 70 + 0.4 * age + 1.5 * bmi + rng.normal(0, 10, n)
    return pd.DataFrame({"age": age, "bmi": bmi, "sbp": sbp})
