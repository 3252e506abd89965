"""The output of a training method."""

from dataclasses import dataclass

from raremine_sql.backends import TempTable
from raremine_sql.tasks.scoring.scorecard import Pattern


@dataclass(frozen=True)
class FitResult:
    """A model before its threshold is selected and its probabilities are calibrated."""

    patterns: list[Pattern]
    intercepts: list[float]
    # The curve of the out-of-fold margins of all classes.
    validation_curve: TempTable | None = None
