"""Trains a classifier on a labelled source, and saves the model."""

from dataclasses import replace

from raremine_sql.backends import render
from raremine_sql.errors import InputError
from raremine_sql.patterns import ClassPartition
from raremine_sql.sources.labels import Classes
from raremine_sql.storage.result_definition import ResultDefinition
from raremine_sql.tasks.classifier.caep import fit_caep
from raremine_sql.tasks.classifier.operating_point import compute_curve
from raremine_sql.tasks.classifier.options import ClassifierOptions
from raremine_sql.tasks.classifier.sparse import fit_sparse
from raremine_sql.tasks.context import SavedResult, TaskContext
from raremine_sql.tasks.scoring.calibration import Calibration
from raremine_sql.tasks.scoring.domains import fetch_domains
from raremine_sql.tasks.scoring.scorecard import InputSchema, Scorecard
from raremine_sql.tasks.scoring.serialization import (
    create_conditions_table,
    create_terms_table,
    create_values_table,
    serialize_scorecard,
)

# A smaller class is accepted only if it is at least 5% of the data.
_MIN_CLASS_SIZE = 5
_MAX_CLASS_COUNT = 100
_EMPTY_RESULT_HINT = "No pattern separates the classes, so every row gets the same score."


def train_classifier(context: TaskContext) -> SavedResult:
    backend, source_options = context.backend, context.source_options
    options = ClassifierOptions.from_arguments(context.request.task_options)
    database, transactions = context.load_database(
        replace(source_options, supervised_bin_count=options.bin_count), is_reread=True
    )
    classes = transactions.classes
    assert classes
    partitions = _partition_classes(classes, options)
    targets = partitions[0].classes if len(partitions) == 1 else None
    fit_model = fit_sparse if options.method == "sparse" else fit_caep
    fit_result = fit_model(database, transactions, partitions, options)
    scorecard = Scorecard(
        sorted(fit_result.patterns, key=lambda p: (p.class_index, -abs(p.weight))),
        fit_result.intercepts,
        [] if targets else [partition.classes[0] for partition in partitions],
        InputSchema.from_transactions(database, transactions, source_options),
    )
    query = render(
        "tasks/classifier/training/parse_training_rows",
        scorecard=scorecard,
        source=transactions.relation.sql,
        label=classes.label,
        class_variants=classes.variants,
    )
    training_rows = backend.materialize_query("training_rows", query)
    domains = fetch_domains(database, transactions, {field.column for field in scorecard.fields})
    auxiliary_tables = {
        "conditions": create_conditions_table(backend, scorecard).query,
        "values": create_values_table(backend, domains).query,
    }
    query = render(
        "tasks/classifier/training/queries:select_margins",
        scorecard=scorecard,
        training_rows=training_rows,
        partitions=partitions,
    )
    curve, validation_curve = compute_curve(backend, query), fit_result.validation_curve
    # The slope must be out of fold. The intercept makes the mean probability the target's share.
    slope = Calibration.from_curve(backend, validation_curve).slope if validation_curve else None
    calibration = Calibration.from_curve(backend, curve, slope=slope)
    threshold = 0.0
    if targets:
        threshold = options.operating_point.select_validated_threshold(
            backend, curve, validation_curve
        )
        auxiliary_tables["curve"] = render(
            "tasks/classifier/training/queries:rescale_curve", curve=curve, threshold=threshold
        )
        scorecard = replace(scorecard, intercepts=[round(scorecard.intercepts[0] - threshold, 10)])
    scorecard = replace(scorecard, calibration=calibration.shift_margins(-threshold))
    query = render(
        "tasks/classifier/training/list_patterns",
        scorecard=scorecard,
        training_rows=training_rows,
        terms=create_terms_table(backend, scorecard),
        targets=targets,
        class_sizes=[partition.target for partition in partitions],
        transaction_count=database.n,
    )
    model = serialize_scorecard(scorecard)
    model |= {"cut": threshold, "sizes": classes.sizes, "target": targets}
    definition = ResultDefinition(
        query, lambda: _EMPTY_RESULT_HINT, auxiliary_tables=auxiliary_tables
    )
    source_record = transactions.to_record(source_options)
    return context.save_result(definition, database.n, source_record, model=model)


def _partition_classes(classes: Classes, options: ClassifierOptions) -> list[ClassPartition]:
    """Return one partition for the target, by default the rarer of two, or else one per class."""
    sizes, label = classes.sizes, classes.label.column.name
    if options.target is not None:
        groups = [classes.resolve_targets(options.target)]
    else:
        groups = [[name] for name in sorted(sizes)] if len(sizes) > 2 else [list(sizes)[:1]]
    if len(groups) > _MAX_CLASS_COUNT or (len(groups) > 1 and options.operating_point.constraints):
        raise InputError(
            f"Label column {label!r} has {len(groups):,} classes. "
            "Pass target=, the classes to flag."
        )
    partitions = [ClassPartition.from_class_sizes(sizes, group) for group in groups]
    for partition in partitions:
        row_count = min(partition.target, partition.others)
        if row_count < _MIN_CLASS_SIZE and 20 * row_count < partition.target + partition.others:
            verb = "are" if row_count == partition.target else "are not"
            names = " or ".join(map(repr, partition.classes))
            raise InputError(
                f"Training needs at least {_MIN_CLASS_SIZE} rows that {verb} {names} in column "
                f"{label!r}, got {row_count}. Add rows, or pass several classes as target=."
            )
    return partitions
