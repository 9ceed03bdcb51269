"""A key is written for its own analysis, so its code and its models may fail on a student's in any way."""

from traceback import walk_tb
from types import TracebackType

from autograder.exercise.key import Key
from autograder.exercise.models.fitted import Fitted
from autograder.exercise.steps import Step

_CALLS_INTO_A_KEY = (Step._with.__code__, Key.plots.__code__, Fitted.under.__code__)


class key_may_fail:
    """Leaves the block if a formula, a plot's checks or a model fails in it. Any other error is raised.

    A formula runs when its value is first needed, deep inside a comparison, so the block cannot hold that
    call alone. The traceback tells where the error arose.
    """

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> bool:
        return isinstance(error, Exception) and any(
            frame.f_code in _CALLS_INTO_A_KEY for frame, _ in walk_tb(traceback)
        )
