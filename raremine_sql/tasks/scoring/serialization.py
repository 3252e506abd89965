"""Converts a scorecard to tables and a run record, and back."""

from collections.abc import Iterable
from dataclasses import astuple
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import Any

from raremine_sql.backends import Backend, QualifiedName, TempTable, render
from raremine_sql.errors import InputError
from raremine_sql.run_record import RunRecord
from raremine_sql.sources.relation import Column
from raremine_sql.storage.ownership import is_dependent_object
from raremine_sql.tasks.scoring.calibration import Calibration
from raremine_sql.tasks.scoring.conditions import Condition, Field
from raremine_sql.tasks.scoring.domains import Domain
from raremine_sql.tasks.scoring.scorecard import InputSchema, Pattern, Scorecard

# The keys of these mappings belong to the stored format. The values are attribute names.
_COLUMN_ATTRIBUTES = {
    key: key for key in ("name", "kind", "is_list", "split_at", "day_first", "time_zone")
}
_SCHEMA_ATTRIBUTES = {
    "keys": "keys",
    "item": "item",
    "tidy": "normalize_whitespace",
    "fold": "fold_case",
    "may_fold": "can_fold_case",
    "missing": "null_tokens",
    "known_by": "identifier_columns",
    "names": "column_names",
    "time_zone": "time_zone",
}
# The columns of `<name>_conditions`, in order, with their types. Format 1 lacks the last two.
_CONDITION_COLUMNS = {
    "item": ("item", "VARCHAR"),
    "value": ("value", "VARCHAR"),
    "low": ("lower", "DOUBLE"),
    "high": ("upper", "DOUBLE"),
    "column": ("field.column", "VARCHAR"),
    "kind": ("field.kind", "VARCHAR"),
    "part": ("field.calendar_part", "VARCHAR"),
    "is_exact": ("field.is_exact", "BOOLEAN"),
    "decimal": ("field.decimal_separator", "VARCHAR"),
    "day_first": ("field.day_first", "BOOLEAN"),
    "time_zone": ("field.time_zone", "VARCHAR"),
    "column_type": ("field.column_type", "VARCHAR"),
}
# The columns of `<name>_values` that precede those of a condition.
_DOMAIN_COLUMNS = {"domain": "VARCHAR", "skips_null_tokens": "BOOLEAN", "support_count": "BIGINT"}
# A query has an expression for each pattern of several items.
_MAX_LONG_PATTERN_COUNT = 20_000


def create_terms_table(backend: Backend, scorecard: Scorecard) -> TempTable:
    """Create one row of lists, with an element for each pattern and then for each intercept."""
    intercepts = [Pattern((), (), value, index) for index, value in enumerate(scorecard.intercepts)]
    terms, classes = scorecard.patterns + intercepts, scorecard.classes
    parameters = [
        [classes[term.class_index] if classes else None for term in terms],
        [sorted(condition.item for condition in term.items) for term in terms],
        [sorted(condition.item for condition in term.negated) for term in terms],
        [term.weight for term in terms],
    ]
    query = render("tasks/scoring/serialization/queries:select_terms")
    return backend.materialize_query("terms", query, parameters=parameters)


def create_conditions_table(backend: Backend, scorecard: Scorecard) -> TempTable:
    return _store_conditions(backend, scorecard.conditions, {}, [])


def create_values_table(backend: Backend, domains: list[Domain]) -> TempTable:
    """Create one row per item of each domain."""
    columns: list[list[Any]] = [
        [domain.name for domain in domains for _ in domain.conditions],
        [domain.skips_null_tokens for domain in domains for _ in domain.conditions],
        [count for domain in domains for count in domain.support_counts],
    ]
    conditions = [condition for domain in domains for condition in domain.conditions]
    return _store_conditions(backend, conditions, _DOMAIN_COLUMNS, columns)


def _store_conditions(
    backend: Backend,
    conditions: list[Condition],
    leading_types: dict[str, str],
    leading_columns: list[list[Any]],
) -> TempTable:
    column_types = {name: sql_type for name, (_, sql_type) in _CONDITION_COLUMNS.items()}
    query = render(
        "tasks/scoring/serialization/queries:unnest_conditions",
        column_types=leading_types | column_types,
    )
    columns = [list(map(attrgetter(path), conditions)) for path, _ in _CONDITION_COLUMNS.values()]
    return backend.materialize_query("conditions", query, parameters=leading_columns + columns)


def serialize_scorecard(scorecard: Scorecard) -> dict[str, Any]:
    """Return the part of `scorecard` that its tables do not contain."""
    schema = _to_record(scorecard.schema, _SCHEMA_ATTRIBUTES)
    schema["keys"] = [serialize_column(key) for key in schema["keys"]]
    schema["item"] = schema["item"] and serialize_column(schema["item"])
    record = {"bases": scorecard.intercepts, "classes": scorecard.classes, "shape": schema}
    if scorecard.calibration:
        record["calibration"] = list(astuple(scorecard.calibration))
    return record


def load_scorecard(backend: Backend, name: QualifiedName, record: dict[str, Any]) -> Scorecard:
    """Load a classifier. One of format 1, or a published copy, has no domains."""
    rows = backend.execute_template(
        "backends/queries:select_all", source=name.with_suffix("conditions")
    )
    patterns = _fetch_patterns(backend, name, map(_parse_condition, rows), record["classes"])
    return Scorecard(
        patterns,
        record["bases"],
        record["classes"],
        parse_schema(record["shape"]),
        _load_calibration(backend, name, record),
        _load_domains(backend, name),
    )


def resolve_weights_table(backend: Backend, name: QualifiedName) -> QualifiedName:
    if not (table := _find_auxiliary_table(backend, name, "weights")):
        raise InputError(
            f"The outliers in {name.table!r} have no model, since they are empty, a published "
            "copy or in stored format 1. Call refresh() on the original, or mine them again."
        )
    return table


def load_outlier_scorecard(backend: Backend, name: QualifiedName, record: RunRecord) -> Scorecard:
    weights = resolve_weights_table(backend, name)
    count = backend.fetch_value(
        "tasks/scoring/serialization/queries:count_long_patterns", patterns=weights
    )
    if count > _MAX_LONG_PATTERN_COUNT:
        raise InputError(
            f"The model has {count:,} patterns of several items, and a query can score "
            f"{_MAX_LONG_PATTERN_COUNT:,}. Call outliers() without a minimum, or lower max_length."
        )
    schema = parse_schema(record["model"]["shape"])
    return fetch_outlier_scorecard(backend, weights, schema, _load_domains(backend, name))


def fetch_outlier_scorecard(
    backend: Backend, weights: QualifiedName | TempTable, schema: InputSchema, domains: list[Domain]
) -> Scorecard:
    conditions = (condition for domain in domains for condition in domain.coded_conditions)
    patterns = _fetch_patterns(backend, weights, conditions, [])
    return Scorecard(patterns, [0.0], [], schema, domains=domains, is_coded=True)


def _fetch_patterns(
    backend: Backend,
    table: QualifiedName | TempTable,
    conditions: Iterable[Condition],
    classes: list[str],
) -> list[Pattern]:
    conditions_by_item = {condition.item: condition for condition in conditions}

    def get_conditions(items: list[str]) -> tuple[Condition, ...]:
        if unknown := [item for item in items if item not in conditions_by_item]:
            raise InputError(f"The model has no condition for item {unknown[0]!r}. Fit it again.")
        return tuple(conditions_by_item[item] for item in items)

    return [
        Pattern(
            get_conditions(items),
            get_conditions(negated),
            weight,
            classes.index(class_name) if classes else 0,
        )
        for items, negated, weight, class_name in backend.execute_template(
            "tasks/scoring/serialization/queries:select_patterns",
            model=table,
            has_classes=bool(classes),
        )
    ]


def _load_calibration(backend: Backend, name: QualifiedName, record: dict[str, Any]) -> Calibration:
    """Format 1 has none, so it is fitted on the stored curve, which many classes lack."""
    if "calibration" in record:
        return Calibration(*record["calibration"])
    if record["classes"]:
        return Calibration(1.0, 0.0)
    return Calibration.from_curve(backend, name.with_suffix("curve"), has_margins=False)


def _load_domains(backend: Backend, name: QualifiedName) -> list[Domain]:
    if not (table := _find_auxiliary_table(backend, name, "values")):
        return []
    rows = backend.execute_template(
        "tasks/scoring/serialization/queries:select_values", values=table
    )
    domains = []
    for (domain_name, skips_null_tokens), group in groupby(rows, itemgetter(0, 1)):
        counts, conditions = zip(*((r[2], _parse_condition(r[3:])) for r in group), strict=True)
        domains.append(Domain(domain_name, conditions, counts, skips_null_tokens))
    return domains


def _find_auxiliary_table(
    backend: Backend, name: QualifiedName, suffix: str
) -> QualifiedName | None:
    entry = backend.initial_catalog.get_entry(name.with_suffix(suffix))
    return entry.name if entry and is_dependent_object(entry) else None


def parse_schema(record: dict[str, Any]) -> InputSchema:
    schema = _to_arguments(record, _SCHEMA_ATTRIBUTES)
    schema["keys"] = [parse_column(key) for key in schema["keys"]]
    schema["item"] = schema["item"] and parse_column(schema["item"])
    return InputSchema(**schema)


def serialize_column(column: Column) -> dict[str, Any]:
    return _to_record(column, _COLUMN_ATTRIBUTES)


def parse_column(record: dict[str, Any]) -> Column:
    return Column(**_to_arguments(record, _COLUMN_ATTRIBUTES))


def _parse_condition(row: tuple[Any, ...]) -> Condition:
    paths = (path for path, _ in _CONDITION_COLUMNS.values())
    values = dict(zip(paths, row, strict=False))
    field_paths = [path for path in values if path.startswith("field.")]
    field = Field(**{path.removeprefix("field."): values.pop(path) for path in field_paths})
    return Condition(field=field, **values)


def _to_record(instance: object, attributes: dict[str, str]) -> dict[str, Any]:
    return {key: getattr(instance, attribute) for key, attribute in attributes.items()}


def _to_arguments(record: dict[str, Any], attributes: dict[str, str]) -> dict[str, Any]:
    """A key that an older format lacks is None."""
    return {attribute: record.get(key) for key, attribute in attributes.items()}
