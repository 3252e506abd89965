"""Shows how a source is parsed."""

from dataclasses import dataclass
from typing import Any

from raremine_sql.backends import Backend
from raremine_sql.reporting.preview import align_columns
from raremine_sql.run_record import RunLog
from raremine_sql.search.loading import load_database
from raremine_sql.sources import SourceOptions, Transactions
from raremine_sql.sources.columns.encoding import ColumnEncoding

_MAX_TRANSACTIONS, _MAX_ITEMS, _MAX_COLUMNS = 5, 12, 60


@dataclass(frozen=True)
class Inspection:
    """A source as it would be mined. Printing it shows all fields."""

    layout: str
    n: int
    items: int
    # The format, encoding, separator and so on, if the source is a file.
    file: dict[str, Any]
    # The role of each column.
    columns: dict[str, str]
    bins: dict[str, Any]
    first_baskets: list[list[Any]]
    notices: list[str]

    def __repr__(self) -> str:
        lines = [f"{self.n:,} transactions in the {self.layout} layout, with {self.items:,} items."]
        if self.file:
            properties = (f"{key.replace('_', ' ')} {value!r}" for key, value in self.file.items())
            lines.append(f"File: {', '.join(properties)}.")
        columns = align_columns(list(map(list, self.columns.items())), left_aligned=(0, 1))
        baskets = (
            _truncate_list(list(map(repr, items)), _MAX_ITEMS) for items in self.first_baskets
        )
        for heading, entries in {
            "Columns:": _truncate_list(columns, _MAX_COLUMNS),
            "First baskets:": list(map(", ".join, baskets)),
            "Notices:": self.notices,
        }.items():
            if entries:
                lines += [heading, *(f"  {entry}" for entry in entries)]
        return "\n".join(lines)


def inspect_source(backend: Backend, source: object, options: SourceOptions) -> Inspection:
    run_log = RunLog(is_quiet=True)
    database, transactions = load_database(backend, run_log, source, options, max_patterns=0)
    baskets = backend.execute_template(
        "api/inspection/select_first_transactions",
        occurrences=database.occurrences,
        limit=_MAX_TRANSACTIONS,
        is_text_key=[key.is_text for key in transactions.keys] == [True],
    )
    relation = transactions.relation
    is_basket_file = relation.is_text_file and relation.columns[0].is_list
    return Inspection(
        layout=transactions.layout,
        n=transactions.n,
        items=database.item_counts.row_count,
        file=transactions.to_record(options)["file"],
        columns={} if is_basket_file else _describe_columns(transactions, options),
        bins=transactions.bins,
        first_baskets=[items for (items,) in baskets],
        notices=run_log.notices,
    )


def _describe_columns(transactions: Transactions, options: SourceOptions) -> dict[str, str]:
    roles = {column.name: "left out" for column in transactions.relation.columns}
    for item in transactions.columns:
        roles[item.name] = f"items, split at {item.split_at!r}" if item.split_at else "items"
    roles |= {key.name: "names the transaction" for key in transactions.keys}
    if transactions.classes:
        roles[transactions.classes.label.column.name] = "the label"
    if options.weight is not None:
        roles[transactions.relation.get_column(options.weight).name] = "the weight"
    for name in options.group_by or []:
        roles[transactions.relation.get_column(name).name] = "the group"
    return roles | {e.column.name: _describe_encoding(e) for e in transactions.encodings}


def _describe_encoding(encoding: ColumnEncoding) -> str:
    if encoding.edges is not None:
        return f"bins {' '.join(encoding.intervals)}"
    if encoding.parts:
        return f"its {', '.join(encoding.parts)}"
    return "an item where true" if encoding.kind == "flag" else "an item for each value"


def _truncate_list(entries: list[str], limit: int) -> list[str]:
    return entries[:limit] + [f"and {len(entries) - limit:,} more"] * (len(entries) > limit)
