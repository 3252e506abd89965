"""Subqueries that select and combine the tables of a search."""

from collections.abc import Sequence

from raremine_sql.backends import TempTable, render


def list_index_columns(length: int) -> list[str]:
    return [f"item_index_{position}" for position in range(1, length + 1)]


def filter_table(table: TempTable, condition_sql: str) -> TempTable:
    query = render("search/queries:filter_rows", source=table, condition=condition_sql)
    return TempTable.from_query(query)


def select_columns(table: TempTable, columns: Sequence[str]) -> str:
    return render("search/queries:union_rows", sources=[table], columns=dict.fromkeys(columns))


def union_tables(tables: Sequence[TempTable], columns: Sequence[str]) -> TempTable:
    query = render("search/queries:union_rows", sources=tables, columns=dict.fromkeys(columns))
    return TempTable.from_query(query, sum(table.row_count for table in tables))


def flag_extended_nodes(
    candidates: TempTable, nodes: TempTable, key_columns: Sequence[str]
) -> TempTable:
    """Return `candidates` and then `nodes`, which have the flag `was_extended`."""
    query = render(
        "search/queries:flag_extended_nodes",
        candidates=candidates,
        nodes=nodes,
        key_columns=key_columns,
    )
    return TempTable.from_query(query)
