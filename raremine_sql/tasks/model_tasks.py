"""Declares the tasks that score transactions, which the registry lists with the others."""

from typing import Annotated

from raremine_sql.defaults import ClassifierMethod
from raremine_sql.result_kinds import MODEL, OUTLIERS
from raremine_sql.tasks.options import (
    ConstraintKeywords,
    MaxLength,
    MinimumKeywords,
    Option,
    StorageKeywords,
    Target,
)
from raremine_sql.tasks.task import Task
lazy from raremine_sql.tasks.classifier.options import ClassifierOptions
lazy from raremine_sql.tasks.classifier.training import train_classifier
lazy from raremine_sql.tasks.outliers.training import train_outlier_model


class OutlierKeywords(MinimumKeywords, ConstraintKeywords, StorageKeywords):
    """The constraints apply to the patterns, and `top_k` to the transactions."""


OUTLIER_SCORES = Task(
    name="outliers",
    help="""Score each transaction by its rare patterns.

    It needs no threshold. With a minimum, the patterns are the minimal rare itemsets. Store the
    result with --into, for score and to-sql.""",
    example="claims.csv --top-k 20",
    keywords=OutlierKeywords,
    result_kind=OUTLIERS,
    supports_taxonomy=False,
    requires_minimum=False,
    execute=lambda context: train_outlier_model(context),
    is_portable=True,
)


class ClassifierKeywords(StorageKeywords, total=False):
    target: Target
    method: Annotated[
        ClassifierMethod | None,
        Option("choice", "How patterns are selected and weighted.", default="sparse"),
    ]
    recall: Annotated[float | None, Option("fraction", "Set the threshold for this recall.")]
    precision: Annotated[float | None, Option("fraction", "Or for this precision.")]
    false_alarm_rate: Annotated[float | None, Option("fraction", "Or for this false-alarm rate.")]
    size: Annotated[int | None, Option("integer", "The maximum number of patterns in the model.")]
    max_length: MaxLength
    min_support: Annotated[
        float | None, Option("fraction", "For caep and eprc, the minimum support within a class.")
    ]
    min_growth: Annotated[
        float | None, Option("number", "For caep and eprc, the minimum growth rate.")
    ]


CLASSIFIER = Task(
    name="classifier",
    help="""Fit a model of weighted patterns that flags a class.

    Store it with --into, for score and to-sql. By default the target is the rarer of two classes,
    and the threshold maximizes the F-measure.""",
    example="claims.csv --label fraud --db claims.duckdb --into model",
    keywords=ClassifierKeywords,
    result_kind=MODEL,
    supports_taxonomy=False,
    requires_minimum=False,
    requires_label=True,
    parse_options=lambda arguments: ClassifierOptions.from_arguments(arguments).to_record(),
    execute=lambda context: train_classifier(context),
)
