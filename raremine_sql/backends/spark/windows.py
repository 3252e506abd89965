"""Rewrites each window with no PARTITION BY, which Spark would evaluate in one task.

The window's input is stored, sorted by its keys. The high bits of a stored row's `rowid` are its
range partition, and the low bits are its index there. The window's value is its value within that
partition, combined with the total of the preceding partitions.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from sqlglot import exp

from raremine_sql.backends.spark.syntax import (
    ROWID,
    TempColumns,
    exclude_columns,
    find_cte,
    find_own_nodes,
    list_sources,
    list_visible_ctes,
    parse_macro,
)

# A window whose input tables have at most this many rows runs in one task, which saves a write.
_MAX_SINGLE_TASK_ROW_COUNT = 10_000
_VALUE_PREFIX = "raremine_window_"
_OUTER_CLAUSES = ("qualify", "distinct", "order", "limit")


@dataclass(frozen=True)
class WindowDistributor:
    temp_columns: TempColumns
    row_counts: Mapping[str, int]
    # Stores the rows of a query, and returns the name of the table.
    store_query: Callable[[exp.Select], str]

    def distribute_windows(self, tree: exp.Expr) -> None:
        for select in _list_selects(tree):
            if _find_windows(select) and self._has_small_input(select):
                for window in _find_windows(select):
                    window.set("partition_by", [parse_macro("backends/spark/windows:get_zero")])
            while windows := _find_windows(select):
                order = next(filter(None, (window.args.get("order") for window in windows)), None)
                self._distribute_order(select, order and order.copy())

    def _has_small_input(self, query: exp.Expr) -> bool:
        return sum(self._list_row_counts(query)) <= _MAX_SINGLE_TASK_ROW_COUNT

    def _list_row_counts(self, query: exp.Expr) -> Iterator[float]:
        """Yield the row count of each table that `query` reads. That of the user's is unknown."""
        for table in query.find_all(exp.Table):
            if cte := find_cte(table):
                yield from self._list_row_counts(cte.this)
            else:
                yield self.row_counts.get(table.name, float("inf"))

    def _distribute_order(self, select: exp.Select, order: exp.Order | None) -> None:
        """Rewrite the windows of `select` that have this `order`, or none."""
        windows = [w for w in _find_windows(select) if w.args.get("order") in (order, None)]
        if not self._is_plain_scan(select, order):
            self._store_input(select, windows, order)
        table = list_sources(select)[0].name
        join_alias, totals = f"{table}_totals", {}
        for index, window in enumerate(windows):
            name, keys = f"{_VALUE_PREFIX}total_{index}", window.args.get("order")
            values = {
                "function": window.this.sql_name().lower(),
                "call": window.this.sql("duckdb"),
                "table": table,
            }
            if not (keys or isinstance(window.this, exp.RowNumber)):
                window.replace(parse_macro("backends/spark/windows:aggregate_table", **values))
                continue
            key_sqls = [key.this.sql("duckdb") for key in keys.expressions] if keys else []
            totals[name] = values | {"keys": key_sqls}
            local = window.copy()
            local.set("partition_by", [parse_macro("backends/spark/windows:get_partition")])
            window.replace(
                parse_macro(
                    "backends/spark/windows:add_preceding_total",
                    function=values["function"],
                    local=local.sql("duckdb"),
                    total=name,
                )
            )
        if totals:
            join = parse_macro(
                "backends/spark/windows:join_totals", table=table, alias=join_alias, totals=totals
            )
            select.set("joins", join.args["joins"])
            exclude_columns(select, [f"{_VALUE_PREFIX}partition", *totals])

    def _is_plain_scan(self, select: exp.Select, order: exp.Order | None) -> bool:
        """Whether the window's input is a temporary table that is already in `order`."""
        sources = list_sources(select)
        is_table = not select.args.get("joins") and isinstance(sources[0], exp.Table)
        is_sorted = not order or [key.this.name for key in order.expressions] == [ROWID]
        is_descending = order and order.expressions[0].args.get("desc")
        is_filtered = select.args.get("where") or select.args.get("group")
        return (
            is_table
            and sources[0].name in self.temp_columns
            and is_sorted
            and not (is_descending or is_filtered)
        )

    def _store_input(
        self, select: exp.Select, windows: list[exp.Window], order: exp.Order | None
    ) -> None:
        """Store all that `select` computes without its windows, and make it read that table."""
        ctes = [cte.copy() for cte in list_visible_ctes(select)]
        values: dict[exp.Expr, str] = {}

        def store_values(node: exp.Expr) -> None:
            """Replace the largest parts of `node` that have no window with stored columns."""
            if _is_unpartitioned(node):
                parts = [key.this for key in (node.args.get("order") or exp.Order()).expressions]
                parts += filter(None, [node.this.args.get("this")])
            elif any(map(_is_unpartitioned, node.walk())):
                parts = list(node.iter_expressions())
            else:
                if node.find(exp.Column, exp.AggFunc, exp.Subquery) and not node.is_star:
                    name = values.setdefault(node.copy(), f"{_VALUE_PREFIX}{len(values)}")
                    node.replace(exp.column(name))
                return
            for part in parts:
                store_values(part)

        outer_clauses = {key: select.args.get(key) for key in _OUTER_CLAUSES}
        outer_columns, inner_columns = {}, []
        for column in [*select.expressions]:
            if any(map(_is_unpartitioned, column.walk())):
                store_values(column.this)
                outer_columns[column.alias] = column
                column = exp.Literal.number(0).as_(column.alias)
            inner_columns.append(column)
        if qualify := outer_clauses["qualify"]:
            store_values(qualify.this)
        inner_args = {key: arg for key, arg in select.args.items() if key not in _OUTER_CLAUSES}
        inner = exp.Select(**inner_args | {"expressions": inner_columns})
        inner.select(*(value.as_(name) for value, name in values.items()), copy=False)
        inner.set("with_", exp.With(expressions=ctes) if ctes else None)
        if order:
            inner.set("order", next(w for w in windows if w.args.get("order")).args["order"].copy())
        table = self.store_query(inner)
        names = [name for name in self.temp_columns[table] if name != ROWID]
        select.args.clear()
        select.set(
            "expressions",
            [
                outer_columns.get(name) or exp.column(name, quoted=True)
                for name in names
                if name not in values.values()
            ],
        )
        select.from_(exp.table_(table), copy=False)
        for key, clause in outer_clauses.items():
            select.set(key, clause)


def _list_selects(node: exp.Expr) -> list[exp.Select]:
    """List the SELECTs in `node`, each after its CTEs and subqueries."""
    children = sorted(node.iter_expressions(), key=lambda child: not isinstance(child, exp.With))
    selects = [select for child in children for select in _list_selects(child)]
    return [*selects, node] if isinstance(node, exp.Select) else selects


def _is_unpartitioned(node: exp.Expr) -> bool:
    return isinstance(node, exp.Window) and not node.args.get("partition_by")


def _find_windows(select: exp.Select) -> list[exp.Window]:
    return list(filter(_is_unpartitioned, find_own_nodes(select, exp.Window)))
