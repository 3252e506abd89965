"""Logs how the columns of a wide table were encoded."""

from raremine_sql.run_record import RunLog
from raremine_sql.sources.columns.encoding import MAX_CATEGORY_COUNT, ColumnEncoding
from raremine_sql.sources.columns.statistics import ColumnStatistics
from raremine_sql.sources.options import SourceOptions

# A column with more distinct values is probably free text, or the key or item of a long table.
_HIGH_CARDINALITY_THRESHOLD = 200
# In a table with more columns, only the first is considered as a transaction key.
_MAX_LONG_TABLE_WIDTH = 5
_MAX_LISTED_NAMES = 12


def log_encodings(
    run_log: RunLog,
    statistics: dict[int, ColumnStatistics],
    encodings: dict[int, ColumnEncoding],
    options: SourceOptions,
) -> None:
    binned = [e.name for e in encodings.values() if e.bin_count is not None]
    if binned and not options.supervised_bin_count:
        run_log.log_notice(f"Binned {format_names(binned)}. bins= changes this.")
    explicit_bins = options.bins if isinstance(options.bins, dict) else {}
    if names := [e.name for e in encodings.values() if e.parts and e.name not in explicit_bins]:
        run_log.log_notice(
            f"Extracted calendar parts, such as the weekday or hour, from {format_names(names)}."
        )
    null_token_counts = {
        index: count
        for index, encoding in encodings.items()
        if encoding.skips_null_tokens and (count := statistics[index].null_token_count)
    }
    if null_token_counts:
        run_log.log_notice(
            f"Treated {sum(null_token_counts.values()):,} null tokens such as ? and NA as missing "
            f"in {format_names([encodings[index].name for index in null_token_counts])}."
        )
    for index, encoding in encodings.items():
        text = statistics[index].other_text
        if text and (encoding.edges is not None or encoding.parts):
            run_log.log_notice(
                f"Column {encoding.name!r} also has text, such as {text!r}. "
                "Each such value is a separate item, unless missing= lists it."
            )


def log_codes(
    run_log: RunLog, statistics: dict[int, ColumnStatistics], encodings: dict[int, ColumnEncoding]
) -> None:
    """Report the columns of integer codes that would otherwise be binned."""
    if names := [
        e.name for i, e in encodings.items() if statistics[i].distinct_count > MAX_CATEGORY_COUNT
    ]:
        run_log.log_notice(
            f"Read {format_names(names)} as codes, with an item for each value. "
            "To bin a column, name it in bins=."
        )


def log_high_cardinality(
    run_log: RunLog, statistics: dict[int, ColumnStatistics], encodings: dict[int, ColumnEncoding]
) -> None:
    """Report text with many distinct values, and integers that could be transaction keys."""
    names = []
    for index, encoding in encodings.items():
        column = statistics[index]
        is_dense = column.distinct_count > max(0.9 * column.range_size, column.value_count / 50)
        can_be_key = index == 1 or len(statistics) <= _MAX_LONG_TABLE_WIDTH
        is_key = can_be_key and column.are_integers and is_dense
        is_high_cardinality = column.distinct_count > _HIGH_CARDINALITY_THRESHOLD
        if is_high_cardinality and (encoding.kind == "text" or is_key):
            names.append(encoding.name)
    if names:
        run_log.log_notice(
            f"There are many distinct values in {format_names(names)}. If a row is one item of a "
            "transaction, pass transaction= and item=. Otherwise, select columns with columns=."
        )


def format_names(names: list[str]) -> str:
    omitted_count = len(names) - _MAX_LISTED_NAMES
    suffix = f" and {omitted_count:,} more" if omitted_count > 0 else ""
    return ", ".join(map(repr, names[:_MAX_LISTED_NAMES])) + suffix
