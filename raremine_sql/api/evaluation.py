"""Binary classification metrics for any column of scores."""

from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple, Unpack

import duckdb
lazy from plotly.graph_objects import Figure

from raremine_sql.backends import create_backend, render
from raremine_sql.errors import InputError
from raremine_sql.patterns.constraints import validate_items
from raremine_sql.run_record import RunLog
from raremine_sql.sources import SourceOptions
from raremine_sql.sources.columns.encoding import ColumnEncoding, EncodingInference
from raremine_sql.sources.columns.statistics import ColumnProfile
from raremine_sql.sources.labels import LabelColumn, select_labelled_rows
from raremine_sql.sources.layouts.wide import infer_decimal_separator
from raremine_sql.sources.options import FileOptions, validate_file_options
from raremine_sql.sources.reader import open_source, translate_read_errors
from raremine_sql.tasks.classifier.operating_point import compute_curve
from raremine_sql.validation import validate_range
lazy from raremine_sql.reporting.charts.curves import build_curves_figure
lazy from raremine_sql.reporting.preview import align_columns


class Confusion(NamedTuple):
    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    """`confusion` to `false_alarm_rate` result from flagging scores of at least `threshold`."""

    target: list[str]
    threshold: float
    confusion: Confusion
    precision: float
    recall: float
    f_measure: float
    false_alarm_rate: float
    auc: float
    average_precision: float
    best_threshold: float
    best_f_measure: float
    # One row per distinct score, in descending order.
    curve: duckdb.DuckDBPyRelation = field(compare=False)
    _con: duckdb.DuckDBPyConnection = field(compare=False)

    @property
    def confusion_matrix(self) -> list[list[int]]:
        """In scikit-learn's layout: a row for the background, then one for the target."""
        true_positives, false_positives, false_negatives, true_negatives = self.confusion
        return [[true_negatives, false_positives], [false_negatives, true_positives]]

    @property
    def metrics(self) -> dict[str, Any]:
        """Every field except the curve, as JSON-serializable values."""
        values = {f.name: getattr(self, f.name) for f in fields(self) if f.compare}
        return values | {"confusion": self.confusion._asdict()}

    @property
    def roc(self) -> duckdb.DuckDBPyRelation:
        return self.curve.select("threshold", "false_alarm_rate", "recall")

    @property
    def precision_recall(self) -> duckdb.DuckDBPyRelation:
        return self.curve.select("threshold", "precision", "recall")

    def plot(self) -> Figure:
        """The ROC and precision-recall curves, as a Plotly figure."""
        return build_curves_figure(self._con, self.curve, self.threshold)

    def __repr__(self) -> str:
        negatives, positives = self.confusion_matrix
        table = [
            ["", "flagged", "passed"],
            ["target", *(f"{count:,}" for count in reversed(positives))],
            ["others", *(f"{count:,}" for count in reversed(negatives))],
        ]
        return "\n".join(
            [
                f"Target: {', '.join(map(repr, self.target))}, in {sum(positives):,} of "
                f"{sum(self.confusion):,} rows.",
                f"AUC {self.auc:.3f}, average precision {self.average_precision:.3f}.",
                f"From a score of {self.threshold:.6g}: precision {self.precision:.3f}, "
                f"recall {self.recall:.3f}, F-measure {self.f_measure:.3f}.",
                *align_columns(table),
                f"The best F-measure is {self.best_f_measure:.3f}, from {self.best_threshold:.6g}.",
            ]
        )


def evaluate(
    con: duckdb.DuckDBPyConnection,
    source: object,
    *,
    label: str,
    score: str = "score",
    target: object = None,
    threshold: float = 0.5,
    **options: Unpack[FileOptions],
) -> Evaluation:
    """Measure how the column `score` ranks the rows whose `label` is the `target`.

    The target is one class or several, by default the rarer of two.
    """
    threshold = validate_range("threshold", threshold, float("-inf"))
    source_options = SourceOptions(label=label, **validate_file_options(options))
    run_log = RunLog()
    with create_backend(con, "evaluate") as backend:
        relation = open_source(backend, run_log, source, source_options)
        label_column = LabelColumn.from_options(relation, source_options)
        score_column = relation.get_column(str(score))
        if not label_column:
            raise InputError(f"label must name the column of true classes, got {label!r}.")
        with translate_read_errors(relation):
            query = render(
                "api/evaluation/queries:select_labels_and_scores",
                source=relation.sql,
                label=label_column,
                score_column=score_column,
            )
            labelled_rows, classes = select_labelled_rows(
                backend, run_log, label_column, backend.materialize_query("cells", query)
            )
        if not labelled_rows.row_count:
            raise InputError(f"The {relation.description} is empty. Score some rows first.")
        if target is None and len(classes.sizes) > 2:
            raise InputError(
                f"Label column {label!r} has {len(classes.sizes):,} classes. "
                "Pass target=, the positive classes."
            )
        targets = classes.resolve_targets(
            validate_items("target", target) or list(classes.sizes)[:1]
        )
        decimal_separator = None
        if score_column.is_text:
            profile = ColumnProfile.from_rows(backend, labelled_rows, 1, relation.is_file)
            statistics = profile.statistics[1]
            inference = EncodingInference(
                source_options, relation.is_file, infer_decimal_separator(relation, [statistics])
            )
            encoding = ColumnEncoding(score_column, score_column.name)
            decimal_separator = inference.infer_number_encoding(encoding, statistics).decimal
        query = render(
            "api/evaluation/queries:parse_scores",
            labelled_rows=labelled_rows,
            is_text=score_column.is_text,
            decimal_separator=decimal_separator,
            targets=targets,
        )
        curve = compute_curve(backend, query)
        if backend.fetch_value("api/evaluation/queries:has_null_score", curve=curve):
            raise InputError(
                f"Score column {score_column.name!r} has NULL or non-numeric values. "
                "Score those rows, or remove them."
            )
        *counts, metrics = backend.fetch_row(
            "api/evaluation/compute_metrics", curve=curve, threshold=threshold
        )
        return Evaluation(
            target=targets,
            threshold=threshold,
            confusion=Confusion(*counts),
            curve=backend.create_output_table("curve", curve.query).order("threshold DESC"),
            _con=con,
            **metrics,
        )
