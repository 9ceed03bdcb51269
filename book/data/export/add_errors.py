"""Write entry_forms.csv: columns of nhefs.csv, with errors added on purpose for practice in cleaning data.

Run from book/data:  python export/add_errors.py
"""

import numpy as np
import pandas as pd

SPELLINGS = {0: ["female", "Female", "F"], 1: ["male", "Male", "M"]}
UNKNOWN = 999


def entry_forms(nhefs: pd.DataFrame) -> pd.DataFrame:
    rng = np.random.RandomState(1971)

    def some(share: float) -> np.ndarray:
        return rng.random_sample(len(nhefs)) < share

    forms = pd.DataFrame(
        {
            "id": nhefs["id"],
            "age": nhefs["age"],
            "sex": [rng.choice(SPELLINGS[male], p=[0.8, 0.12, 0.08]) for male in nhefs["male"]],
            "height": nhefs["height"].round().mask(some(0.05), lambda cm: cm / 100),
            "weight": nhefs["weight_1971"].round(1),
            "cholesterol": nhefs["cholesterol"].mask(some(0.05), UNKNOWN),
        }
    )
    return pd.concat([forms, forms[some(0.06)]]).sort_index()


if __name__ == "__main__":
    table = entry_forms(pd.read_csv("nhefs.csv"))
    table.to_csv("entry_forms.csv", index=False, float_format="%.10g", lineterminator="\n")
