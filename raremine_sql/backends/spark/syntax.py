"""Inspects and builds sqlglot's syntax trees."""

from collections.abc import Mapping

import sqlglot
from sqlglot import exp

from raremine_sql.backends.templates import render

ROWID = "rowid"

# The columns of each temporary table, by name.
type TempColumns = Mapping[str, list[str]]


def build_raw_sql(template: str, *arguments: exp.Expr) -> exp.Expr:
    """Return a fragment of Spark SQL that sqlglot emits verbatim."""
    return exp.Var(this=template.format(*(argument.sql("spark") for argument in arguments)))


def parse_macro(macro: str, **values: object) -> exp.Expr:
    """Parse a macro that is in DuckDB's dialect."""
    return sqlglot.parse_one(render(macro, **values), read="duckdb")


def find_own_nodes[Node: exp.Expr](select: exp.Select, node_type: type[Node]) -> list[Node]:
    """Return the nodes of `select` that are not in one of its subqueries."""
    return [node for node in select.find_all(node_type) if node.parent_select is select]


def list_visible_ctes(node: exp.Expr) -> list[exp.CTE]:
    """Return the CTEs that `node` can reference, in the order of their definition."""
    ctes: list[exp.CTE] = []
    current: exp.Expr | None = node
    while current:
        if isinstance(current, exp.CTE) and current.parent:
            ctes = current.parent.expressions[: current.index] + ctes
            # The query that owns the WITH clause sees its later CTEs too.
            current = current.parent.parent
        elif isinstance(current, exp.Query):
            ctes = current.ctes + ctes
        current = current and current.parent
    return ctes


def find_cte(table: exp.Table) -> exp.CTE | None:
    ctes = [cte for cte in list_visible_ctes(table) if cte.alias == table.name and not table.db]
    return ctes[-1] if ctes else None


def list_sources(select: exp.Select) -> list[exp.Expr]:
    """Return the tables and subqueries whose columns `select` can output."""
    joins = [join for join in select.args.get("joins") or [] if join.kind not in ("SEMI", "ANTI")]
    return [clause.this for clause in (select.args.get("from_"), *joins) if clause]


def list_input_columns(select: exp.Select, temp_columns: TempColumns) -> set[str]:
    """Return the columns of the sources of `select`, except those of the user's tables."""
    return {name for source in list_sources(select) for name in list_columns(source, temp_columns)}


def list_columns(source: exp.Expr, temp_columns: TempColumns) -> set[str]:
    if isinstance(source, exp.Table):
        if cte := find_cte(source):
            return list_columns(cte.this, temp_columns)
        return {*temp_columns.get(source.name, source.alias_column_names)} - {ROWID}
    if isinstance(source, exp.Subquery | exp.SetOperation):
        return list_columns(source.this, temp_columns)
    names: set[str] = set()
    for column in source.expressions if isinstance(source, exp.Select) else []:
        if not (star := get_star(column)):
            names.add(column.alias_or_name)
            continue
        assert isinstance(source, exp.Select)
        tables = [t for t in list_sources(source) if column.text("table") in ("", t.alias_or_name)]
        excluded = {excluded.name for excluded in star.args.get("except_") or []}
        names |= {name for t in tables for name in list_columns(t, temp_columns)} - excluded
        names |= {replacement.alias for replacement in star.args.get("replace") or []}
    return names


def get_star(column: exp.Expr) -> exp.Star | None:
    """Return the star of `*` or of `table.*`."""
    star = column.this if isinstance(column, exp.Column) else column
    return star if isinstance(star, exp.Star) else None


def exclude_columns(select: exp.Select, names: list[str], table: str = "") -> None:
    """Exclude the columns `names` from `*` and from `table.*`."""
    for column in select.expressions:
        if names and (star := get_star(column)) and column.text("table") in ("", table):
            extend_except_clause(star, names)


def extend_except_clause(star: exp.Star, names: list[str]) -> None:
    excluded = [column.name for column in star.args.get("except_") or []]
    star.set("except_", [exp.column(name) for name in dict.fromkeys([*excluded, *names])])
