"""Opens frames, including those that DuckDB can't scan: sets in cells, and sparse matrices."""

from collections.abc import Set
from dataclasses import replace
from typing import Any

lazy import numpy as np
lazy import pandas

from raremine_sql.backends import Backend, render
from raremine_sql.errors import InputError
from raremine_sql.run_record import RunLog
from raremine_sql.sources.column_names import is_identifier_name, is_key_name
from raremine_sql.sources.options import SourceOptions
from raremine_sql.sources.relation import SPARSE_COLUMN_NAME, SPARSE_KIND, SourceRelation
from raremine_sql.sources.row_order import create_ordered_table
from raremine_sql.validation import suggest_names

# DuckDB reads their lazy frames and datasets, although those are not Arrow streams.
_FRAME_MODULE_PREFIXES = ("polars.", "pyarrow.")


def is_frame(source: object) -> bool:
    is_stream = hasattr(source, "__arrow_c_stream__")
    is_sparse_matrix = hasattr(type(source), "tocoo")
    return (
        is_stream or is_sparse_matrix or type(source).__module__.startswith(_FRAME_MODULE_PREFIXES)
    )


def open_frame(
    backend: Backend, run_log: RunLog, frame: Any, options: SourceOptions
) -> SourceRelation:
    if hasattr(type(frame), "tocoo"):
        return _open_sparse_matrix(backend, frame, options)
    if hasattr(type(frame), "iloc") and frame.ndim == 2:
        has_sparse_columns = any(hasattr(dtype, "fill_value") for dtype in frame.dtypes)
        if has_sparse_columns and options.layout in (None, "onehot") and not options.item:
            return _open_sparse_frame(backend, run_log, frame, options)
        frame = _convert_pandas_columns(frame)
    elif hasattr(type(frame), "to_series"):
        frame = _convert_polars_columns(frame)
    return SourceRelation.from_sql(backend, backend.register_frame(frame), "frame", "")


def _convert_pandas_columns(frame: Any) -> Any:
    """DuckDB would read a set as its text, and rejects a sparse column."""
    converted = frame
    for index, dtype in enumerate(frame.dtypes):
        if hasattr(dtype, "fill_value"):
            values = frame.iloc[:, index].sparse.to_dense()
        elif str(dtype) == "object" and _starts_with_set(frame.iloc[:, index].dropna()):
            values = frame.iloc[:, index].map(_convert_set)
        else:
            continue
        converted = frame.copy(deep=False) if converted is frame else converted
        converted.isetitem(index, values)
    return converted


def _convert_polars_columns(frame: Any) -> Any:
    for column in frame:
        if column.dtype.is_object() and _starts_with_set(column.drop_nulls()):
            frame = frame.with_columns(type(column)(column.name, list(map(_convert_set, column))))
    return frame


def _starts_with_set(values: Any) -> bool:
    return isinstance(next(iter(values), None), Set)


def _convert_set(cell: object) -> object:
    return list(cell) if isinstance(cell, Set) else cell


def _open_sparse_matrix(backend: Backend, matrix: Any, options: SourceOptions) -> SourceRelation:
    """A row is a basket of the indexes of its positive columns."""
    if matrix.ndim != 2 or options.layout == "wide":
        raise InputError(
            "A sparse matrix must have two dimensions, and its layout is onehot. "
            "For another layout, convert it to a frame."
        )
    row_indexes, column_indexes = (matrix > 0).nonzero()
    return _create_baskets(backend, row_indexes, column_indexes, matrix.shape[0])


def _open_sparse_frame(
    backend: Backend, run_log: RunLog, frame: Any, options: SourceOptions
) -> SourceRelation:
    """A row is a basket of the names of its positive columns. Only stored values are read."""
    columns = {str(name).casefold(): column for name, column in frame.items()}
    for name in options.named_columns:
        if name.casefold() not in columns:
            suggestion = suggest_names(name, map(str, frame.columns), "columns")
            raise InputError(f"The frame has no column {name!r}. {suggestion}")
    reserved = {name.casefold() for name in replace(options, columns=None).named_columns}
    selected = {name.casefold() for name in options.columns or columns} - reserved
    selected -= {name.casefold() for name in options.identifier_columns or []}
    names, row_indexes = [], []
    for name, column in ((str(name), column) for name, column in frame.items()):
        if name.casefold() not in selected:
            continue
        is_named_key = is_identifier_name(name) or is_key_name(name)
        if is_named_key and not hasattr(column, "sparse") and column.is_unique:
            run_log.log_notice(f"Excluded {name!r}, where each value identifies one row.")
        else:
            names.append(name)
            row_indexes.append(_find_positive_rows(name, column, options))
    column_indexes = np.repeat(np.arange(len(names)), list(map(len, row_indexes)))
    other_columns = frame.loc[:, [str(name).casefold() in reserved for name in frame.columns]]
    relation = _create_baskets(
        backend,
        np.concatenate([np.empty(0, np.int64), *row_indexes]),
        column_indexes,
        len(frame),
        names,
        backend.register_frame(_convert_pandas_columns(other_columns)) if reserved else None,
    )
    return replace(relation, combined_columns=names)


def _find_positive_rows(name: str, column: Any, options: SourceOptions) -> Any:
    array = column.array
    is_sparse = hasattr(array, "sp_values") and (
        pandas.isna(array.fill_value) or not array.fill_value
    )
    values = array.sp_values if is_sparse else np.asarray(array)
    is_numeric = values.dtype.kind in "biuf"
    if not is_numeric or not (options.layout or np.isin(np.nan_to_num(values), (0, 1)).all()):
        remedy = 'layout="onehot" to read a positive number as true' if is_numeric else "columns="
        raise InputError(
            f"Column {name!r} of a sparse frame has values other than true, false, 0 and 1. "
            f'Pass {remedy}, or layout="wide" to read every cell as column=value.'
        )
    return array.sp_index.indices[values > 0] if is_sparse else np.flatnonzero(values > 0)


def _create_baskets(
    backend: Backend,
    row_indexes: Any,
    column_indexes: Any,
    row_count: int,
    names: list[str] | None = None,
    other_columns: str | None = None,
) -> SourceRelation:
    entries = backend.register_frame({"row_index": row_indexes, "column_index": column_indexes})
    query = render(
        "sources/frames/aggregate_entries",
        entries=entries,
        row_count=row_count,
        name=SPARSE_COLUMN_NAME,
        has_names=names is not None,
        other_columns=other_columns,
    )
    baskets = create_ordered_table(backend, "baskets", query, [] if names is None else [names])
    return SourceRelation.from_sql(backend, baskets, SPARSE_KIND, "")
