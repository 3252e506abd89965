"""The query that scores sequences with an outlier model, in any dialect."""

from typing import Any

from raremine_sql.backends import Backend, QualifiedName, render
from raremine_sql.errors import InputError
from raremine_sql.search import TransactionDatabase
from raremine_sql.sources import SourceOptions, Transactions
from raremine_sql.sources.relation import Column
from raremine_sql.tasks.scoring.conditions import Field, FieldKind, build_item_condition
from raremine_sql.tasks.scoring.domains import UNSEEN_SUFFIX
from raremine_sql.tasks.scoring.scorecard import InputSchema, Pattern, Scorecard
from raremine_sql.tasks.scoring.serialization import (
    parse_column,
    parse_schema,
    resolve_weights_table,
    serialize_column,
    serialize_scorecard,
)

UNSEEN_ITEM = f"item{UNSEEN_SUFFIX}"


def serialize_layout(
    database: TransactionDatabase, transactions: Transactions, options: SourceOptions
) -> dict[str, Any]:
    """Return what the query must know of the training rows."""
    schema = InputSchema.from_transactions(database, transactions, options)
    item = transactions.relation.get_column(transactions.columns[0].name)
    return serialize_scorecard(Scorecard([], [0.0], [], schema)) | {
        "order": transactions.order and serialize_column(transactions.order),
        "has_nested_steps": not schema.keys and item.kind in ("list", "array"),
    }


def render_sequence_scores(
    backend: Backend, name: QualifiedName, record: dict[str, Any], source: str, dialect: str
) -> str:
    """`record` is the value of `serialize_layout`."""
    tables = {"weights": resolve_weights_table(backend, name), "values": name.with_suffix("values")}
    terms = backend.execute_template(
        "tasks/outliers/sequences/list_terms", unseen_item=UNSEEN_ITEM, **tables
    )
    [(_, _, _, unseen_weight, intercept)] = (term for term in terms if not term[0])
    schema = parse_schema(record["shape"])
    assert schema.item
    patterns = [
        Pattern((build_item_condition(item, schema.item),), (), weight)
        for _, _, item, _, weight in terms
        if item is not None
    ]
    scorecard, source_sql = Scorecard(patterns, [intercept], [], schema).resolve_target(
        source, dialect
    )
    _validate_items(scorecard, schema.item)
    order = record["order"] and parse_column(record["order"])
    return render(
        "tasks/outliers/sequences/score_source",
        scorecard=scorecard,
        source=source_sql,
        order=order,
        order_field=order and _build_order_field(order),
        has_nested_steps=record["has_nested_steps"],
        pairs=[(first, second, *weights) for first, second, _, *weights in terms if second],
        unseen_weight=unseen_weight,
    )


def _validate_items(scorecard: Scorecard, item: Column) -> None:
    if scorecard.is_portable and item.has_multiple_items:
        raise InputError(
            f"The cells of {item.name!r} contain several items, whose order the "
            f"{scorecard.dialect} query cannot read. Fit the model on a table with a row for each "
            "event, or score in DuckDB."
        )
    if [field.kind for field in scorecard.fields] != ["item"]:
        raise InputError(
            f"to_sql needs sequences of text or integers, but {item.name!r} has {item.kind} "
            "values. Cast the column to VARCHAR and fit the model again, or use scores()."
        )


def _build_order_field(order: Column) -> Field | None:
    """Return how to parse a date or time, unless that would lose nanoseconds."""
    if order.kind.endswith("_ns") or not (order.is_date_or_timestamp or order.kind == "time"):
        return None
    kind: FieldKind = "time" if order.kind == "time" else "date"
    return Field(order.name, kind, day_first=order.day_first is not False, time_zone="UTC")
