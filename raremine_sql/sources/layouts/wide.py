"""Reads a table with one row per transaction, in the wide or onehot layout."""

from dataclasses import replace

from raremine_sql.backends import Backend, TempTable, render
from raremine_sql.defaults import Layout
from raremine_sql.errors import InputError
from raremine_sql.run_record import RunLog
from raremine_sql.sources.attributes import AttributeColumns
from raremine_sql.sources.column_names import is_key_name
from raremine_sql.sources.columns.binning import compute_bin_edges
from raremine_sql.sources.columns.encoding import (
    MAX_CATEGORY_COUNT,
    ColumnEncoding,
    EncodingInference,
    has_codes,
    is_identifier,
)
from raremine_sql.sources.columns.notices import (
    format_names,
    log_codes,
    log_encodings,
    log_high_cardinality,
)
from raremine_sql.sources.columns.statistics import ColumnProfile, ColumnStatistics
from raremine_sql.sources.labels import LabelColumn
from raremine_sql.sources.layouts.ambiguity import reject_other_layouts
from raremine_sql.sources.layouts.cell_table import CellTable
from raremine_sql.sources.normalization import CASE_SUGGESTION
from raremine_sql.sources.options import Binning, SourceOptions
from raremine_sql.sources.relation import Column, SourceRelation, validate_column_count
from raremine_sql.sources.time_zones import validate_calendar
from raremine_sql.sources.transactions import Transactions

# Wider rows are seldom equal, and planning their GROUP BY is slow.
_MAX_MERGED_COLUMN_COUNT = 32

# Encodings by 1-based column index.
type _Encodings = dict[int, ColumnEncoding]


def read_wide(
    backend: Backend,
    run_log: RunLog,
    relation: SourceRelation,
    columns: list[Column],
    label: LabelColumn | None,
    attributes: AttributeColumns,
    options: SourceOptions,
    can_merge_rows: bool,
) -> Transactions:
    identifier_names = options.identifier_columns or []
    columns = columns + [
        c for c in relation.columns if c.name in identifier_names and c not in columns
    ]
    validate_column_count(len(columns))
    validate_calendar(backend, columns)
    binnings = _resolve_binnings(relation, options)
    # BOOLEAN columns are onehot by their type, which saves casting and profiling every cell.
    are_flags = {column.kind for column in columns} == {"boolean"} and not (
        options.layout == "wide" or options.missing or identifier_names or any(binnings.values())
    )
    is_merged = (
        can_merge_rows
        and not (label or attributes.stratum or attributes.weight)
        and len(columns) <= _MAX_MERGED_COLUMN_COUNT
    )
    query = render(
        "sources/copy_cells",
        source=relation,
        columns=columns,
        label=label,
        attributes=attributes,
        are_flags=are_flags,
        is_merged=is_merged,
    )
    cells = CellTable.from_query(
        backend, run_log, query, label, attributes.weight, is_merged=is_merged
    )
    cells_sql = render("sources/unnest_cells", rows=cells.rows, column_count=len(columns))
    prefixes = _resolve_item_prefixes(relation, options)
    encodings = {
        index: ColumnEncoding(c, prefixes.get(c, c.name), "flag" if are_flags else "text")
        for index, c in enumerate(columns, 1)
    }
    if are_flags:
        names = [encoding.name for encoding in encodings.values()]
        query = render("sources/layouts/wide/select_flags", cells_sql=cells_sql, names=names)
        occurrences = backend.materialize_query("occurrences", query)
    else:
        rows = cells.rows
        if is_weighted := bool(options.supervised_bin_count):
            assert cells.classes
            query = render(
                "sources/layouts/wide/add_class_weights", cells=rows, members=cells.classes.members
            )
            rows = TempTable(query, rows.row_count)
        profile = ColumnProfile.from_rows(
            backend,
            rows,
            len(columns),
            relation.is_file,
            options.missing,
            is_weighted,
            cells.has_copies,
        )
        if not (options.columns or options.layout or options.recorded_source):
            reject_other_layouts(relation, columns, profile, cells.rows)
        encodings = _exclude_identifiers(run_log, profile, encodings, binnings, options)
        encodings = _infer_encodings(run_log, relation, profile, encodings, binnings, options)
        occurrences = _encode_occurrences(profile, encodings, cells_sql)
    layout: Layout = "onehot" if next(iter(encodings.values())).kind == "flag" else "wide"
    item_columns = [encoding.column for encoding in encodings.values()]
    return replace(
        cells.materialize_transactions(occurrences, relation, layout, item_columns),
        encodings=list(encodings.values()),
        identifiers={index: c for index, c in enumerate(columns, 1) if index not in encodings},
    )


def infer_decimal_separator(
    relation: SourceRelation, statistics: list[ColumnStatistics]
) -> str | None:
    """Return the separator of the unambiguous columns. A semicolon file may use either."""
    numeric_columns = [column for column in statistics if column.kind == "number"]
    has_point = any(column.point_only_number for column in numeric_columns)
    if any(column.comma_only_number for column in numeric_columns):
        return None if has_point else ","
    return "." if has_point or relation.file_format.get("separator") != ";" else None


def _resolve_binnings(relation: SourceRelation, options: SourceOptions) -> dict[Column, Binning]:
    explicit = options.bins if isinstance(options.bins, dict) else {}
    recorded = {name.casefold(): bins for name, bins in (options.recorded_bins or {}).items()}
    return {relation.get_column(name): bins for name, bins in explicit.items()} | {
        c: recorded[c.name.casefold()] for c in relation.columns if c.name.casefold() in recorded
    }


def _resolve_item_prefixes(relation: SourceRelation, options: SourceOptions) -> dict[Column, str]:
    """A file or new data may have names in any letter case, so items use the case of `columns=`."""
    if not (relation.is_file or options.identifier_columns is not None):
        return {}
    names = {relation.get_column(name): name.strip() for name in options.columns or []}
    return {c: name for c, name in names.items() if name.casefold() == c.name.strip().casefold()}


def _exclude_identifiers(
    run_log: RunLog,
    profile: ColumnProfile,
    encodings: _Encodings,
    binnings: dict[Column, Binning],
    options: SourceOptions,
) -> _Encodings:
    if options.columns:
        names = options.identifier_columns or []
        return {index: e for index, e in encodings.items() if e.column.name not in names}
    retained = {
        index: e
        for index, e in encodings.items()
        if e.column in binnings or not is_identifier(e.column, profile.statistics[index])
    }
    if names := [e.column.name for index, e in encodings.items() if index not in retained]:
        if not retained:
            raise InputError(
                f"The values of {format_names(names)} are unique, so there is nothing to mine. "
                "If a cell has several items, pass its column as item=. "
                "To mine them anyway, pass columns=."
            )
        run_log.log_notice(
            f"Excluded {format_names(names)}, where each value identifies one row. "
            "columns= overrides this."
        )
    return retained


def _infer_encodings(
    run_log: RunLog,
    relation: SourceRelation,
    profile: ColumnProfile,
    encodings: _Encodings,
    binnings: dict[Column, Binning],
    options: SourceOptions,
) -> _Encodings:
    statistics = profile.statistics
    if options.layout == "onehot":
        _validate_indicators(profile, encodings, binnings)
    are_flags = all(
        statistics[i].are_flags and not binnings.get(e.column) for i, e in encodings.items()
    )
    if options.layout == "onehot" or (are_flags and options.layout != "wide"):
        return {index: replace(encoding, kind="flag") for index, encoding in encodings.items()}
    default_decimal = infer_decimal_separator(relation, list(statistics.values()))
    inference = EncodingInference(options, relation.is_file, default_decimal)
    default_bins = "auto" if isinstance(options.bins, dict) else options.bins
    code_columns = [
        e.column
        for index, e in encodings.items()
        if e.column not in binnings and has_codes(e.column, statistics[index])
    ]
    binnings = dict.fromkeys(code_columns) | binnings
    encodings = {
        index: inference.infer_encoding(e, statistics[index], binnings.get(e.column, default_bins))
        for index, e in encodings.items()
    }
    for index, edges in compute_bin_edges(profile, encodings, options.supervised_bin_count).items():
        encodings[index] = replace(encodings[index], edges=edges)
    _resolve_variants(run_log, profile, encodings, options)
    if default_bins:
        log_codes(
            run_log, statistics, {i: e for i, e in encodings.items() if e.column in code_columns}
        )
    log_encodings(run_log, statistics, encodings, options)
    if not options.columns and options.label is None:
        log_high_cardinality(run_log, statistics, encodings)
    return encodings


def _validate_indicators(
    profile: ColumnProfile, encodings: _Encodings, binnings: dict[Column, Binning]
) -> None:
    row_count = max(statistics.value_count for statistics in profile.statistics.values())
    for index, encoding in encodings.items():
        statistics, name = profile.statistics[index], encoding.column.name
        is_always_true = statistics.are_positive and statistics.value_count == row_count
        is_unique = statistics.distinct_count == row_count and is_key_name(name)
        if statistics.non_indicator or binnings.get(encoding.column):
            cause = (
                f"has values other than quantities, true and false: {statistics.non_indicator!r}"
            )
        elif is_always_true and (is_unique or statistics.distinct_count > MAX_CATEGORY_COUNT):
            cause = "has many different numbers and no 0, so it is not the quantity of an item"
        else:
            continue
        raise InputError(
            f"Column {name!r} {cause}. Exclude it with columns=, or use layout='wide'."
        )


def _resolve_variants(
    run_log: RunLog, profile: ColumnProfile, encodings: _Encodings, options: SourceOptions
) -> None:
    """Update `encodings`: 2 and 2.0 are one number, but 1.1 and 1.10 may be two codes."""
    parsed_columns = {
        index: e.parsed_column
        for index, e in encodings.items()
        if e.kind in ("number", "date") and e.edges is None and not e.parts
    }
    for index, (first, second) in profile.find_variants(parsed_columns).items():
        encoding, pair = encodings[index], f"{first!r} and {second!r}"
        if options.case == "keep":
            encodings[index] = replace(encoding, kind="text")
        elif options.case or encoding.kind == "date" or profile.statistics[index].are_integers:
            run_log.log_notice(f"Merged {pair} into one value of {encoding.name!r}.")
        else:
            raise InputError(
                f"In column {encoding.name!r}, {pair} could be two codes or one number. "
                f"{CASE_SUGGESTION}"
            )


def _encode_occurrences(profile: ColumnProfile, encodings: _Encodings, cells_sql: str) -> TempTable:
    """Store item ids, which are faster to write, join and group than the item values."""
    backend, cell_items = profile.backend, _materialize_cell_items(profile, encodings)
    query = render("sources/layouts/wide/queries:number_item_values", cell_items=cell_items)
    item_values = backend.materialize_query("item_values", query)
    query = render(
        "sources/layouts/wide/select_occurrences",
        cells_sql=cells_sql,
        cell_items=cell_items,
        item_values=item_values,
        # Two columns can produce the same item only if a name contains = or a dot.
        has_duplicates=any({"=", "."} & set(e.name) for e in encodings.values()),
    )
    table = backend.materialize_query("occurrences", query)
    query = render(
        "sources/layouts/wide/queries:decode_occurrences",
        occurrences=table,
        item_values=item_values,
    )
    return TempTable.from_query(query, table.row_count)


def _materialize_cell_items(profile: ColumnProfile, encodings: _Encodings) -> TempTable:
    """Store the items of each distinct cell, with one expression for each `expression_key`."""
    groups = {encoding.expression_key: encoding for encoding in encodings.values()}
    group_indexes = {key: index for index, key in enumerate(groups)}
    rows = [
        (index, group_indexes[e.expression_key], e.name, e.edges or [], e.intervals)
        for index, e in encodings.items()
    ]
    query = render(
        "sources/layouts/wide/encode_cells",
        distinct_values=profile.distinct_values,
        encodings=list(groups.values()),
    )
    parameters = list(map(list, zip(*rows, strict=True)))
    return profile.backend.materialize_query("cell_items", query, parameters=parameters)
