"""The fields of a record, with their limits. A student can write anything in them."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from autograder.answers import MAX_CHARACTERS, MAX_ITEMS

MOST_NAMES = 200
MOST_STEPS = 2_000
MOST_MODELS = 50

Text = Annotated[str, Field(max_length=MAX_CHARACTERS)]
Leaf = Annotated[int, Field(gt=-(10**300), lt=10**300)] | float | Text
Encoded = Leaf | Annotated[list[Leaf], Field(max_length=MAX_ITEMS)] | dict[Literal["holds"], Text] | None
Answers = Annotated[dict[Text, Encoded], Field(max_length=MOST_NAMES)]


class _Part(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True, allow_inf_nan=False)


class Step(_Part):
    """The last time that one piece of code ran: what it raised, and the answers that it set."""

    code: Text
    error: Annotated[str, Field(max_length=2_500)] = ""
    answers: Answers = Field(default_factory=dict)


class Record(_Part):
    """`models` and `plots` are checked further by the packages that read them."""

    version: Literal[1] = 1
    exercise: Text
    release: Text = ""
    language: Literal["python", "r"] = "python"
    id: Text | None = None
    data: list[float] = Field(default_factory=list, max_length=MOST_NAMES)
    steps: list[Step] = Field(default_factory=list, max_length=MOST_STEPS)
    answers: Answers = Field(default_factory=dict)
    models: list[dict[str, Any]] = Field(default_factory=list, max_length=MOST_MODELS)
    plots: dict[Text, dict[str, Any]] = Field(default_factory=dict, max_length=MOST_NAMES)
    plots_made: dict[Text, float] = Field(default_factory=dict, max_length=MOST_NAMES)
