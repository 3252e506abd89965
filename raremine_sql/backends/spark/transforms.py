"""Translates DuckDB SQL to Spark SQL, with the rewrites of queries that sqlglot does not make."""

from collections.abc import Sequence

import sqlglot
from sqlglot import exp

from raremine_sql.backends.spark.expressions import translate_expression
from raremine_sql.backends.spark.syntax import (
    ROWID,
    TempColumns,
    build_raw_sql,
    exclude_columns,
    extend_except_clause,
    find_own_nodes,
    get_star,
    list_input_columns,
    list_sources,
    parse_macro,
)

_INDEX_COLUMN, _ELEMENT_COLUMN = "raremine_index", "raremine_element"


def parse_statements(
    sql: str, parameters: Sequence[object], temp_columns: TempColumns
) -> list[exp.Expr]:
    """Parse DuckDB SQL, and resolve the names that Spark would resolve differently."""
    statements = list(filter(None, sqlglot.parse(sql, read="duckdb")))
    for tree in statements:
        for placeholder in list(tree.find_all(exp.Placeholder)):
            placeholder.replace(_convert_parameter(parameters[int(placeholder.name) - 1]))
        for call in list(tree.find_all(exp.Length)):
            # The templates use `len` for a list and `length` for text, which sqlglot parses alike.
            if sql[call.meta["start"] : call.meta["end"] + 1] == "len":
                call.replace(exp.ArraySize(this=call.this))
        _replace_rowid_offsets(tree)
        for select in reversed(list(tree.find_all(exp.Select))):
            _remove_identity_unnest(select)
            _inline_windows(select)
            _resolve_aliases(select, temp_columns)
    return statements


def generate_spark_sql(tree: exp.Expr, temp_columns: TempColumns) -> str:
    """Return the SQL of a statement from `parse_statements`, whose tree is consumed."""
    for select in list(tree.find_all(exp.Select)):
        _emulate_rowids(select, temp_columns)
        _join_list_subqueries(select)
        _merge_generators(select)
        _expand_star_replace(select)
        _move_qualify_to_subquery(select)
    # Bottom-up, so that a replacement contains its translated children.
    for node in reversed(list(tree.walk())):
        if (replacement := translate_expression(node)) is not node:
            node.replace(replacement)
    return tree.sql("spark", copy=False)


def _convert_parameter(value: object) -> exp.Expr:
    """Without a cast, Spark would round a list of numbers to a common DECIMAL type."""
    if isinstance(value, list):
        return exp.Array(expressions=list(map(_convert_parameter, value)))
    if isinstance(value, float):
        return exp.cast(exp.Literal.string(repr(value).replace("inf", "Infinity")), "DOUBLE")
    return exp.convert(value)


def _replace_rowid_offsets(tree: exp.Expr) -> None:
    """Spark's rowids have gaps, so `rowid` minus the least one becomes the index of the row."""
    for difference in list(tree.find_all(exp.Sub)):
        select, operands = difference.parent_select, (difference.this, difference.expression)
        if select and operands[0].name == ROWID and isinstance(operands[1], exp.Subquery):
            [table] = list_sources(select)
            table.replace(parse_macro("backends/spark/windows:add_row_indexes", table=table.name))
            difference.replace(exp.column(_INDEX_COLUMN))
            exclude_columns(select, [_INDEX_COLUMN])


def _remove_identity_unnest(select: exp.Select) -> None:
    """Unnesting a list of whole rows only steers DuckDB's planner."""
    call = select.expressions[0]
    if isinstance(call, exp.Explode) and isinstance(call.this, exp.ArrayAgg):
        select.set("expressions", [exp.Star()])
        select.set("group", None)


def _inline_windows(select: exp.Select) -> None:
    """Spark's named windows can't be extended, and its window functions have no FILTER."""
    definitions = {window.name: window for window in select.args.pop("windows", None) or []}
    for window in find_own_nodes(select, exp.Window):
        if name := window.args.pop("alias", None):
            definition = definitions[name.name].copy()
            for key in ("partition_by", "order", "spec"):
                window.set(key, window.args.get(key) or definition.args.get(key))
        if isinstance(clause := window.this, exp.Filter):
            clause.this.set("this", exp.case().when(clause.expression.this, clause.this.this))
            window.set("this", clause.this)


def _resolve_aliases(select: exp.Select, temp_columns: TempColumns) -> None:
    """In DuckDB an input column hides an alias of its name, and any clause can use another alias.
    Spark allows that only in a select list with no window, and not in WHERE.
    """
    if not any(isinstance(column, exp.Alias) for column in select.expressions):
        return
    inputs, aliases = list_input_columns(select, temp_columns), dict[str, exp.Expr]()

    def inline_aliases(clause: exp.Expr) -> None:
        for column in list(clause.find_all(exp.Column)):
            if column.name in aliases and not column.table and column.parent_select is select:
                column.replace(exp.paren(aliases[column.name]))

    has_windows = bool(find_own_nodes(select, exp.Window))
    for column in select.expressions:
        if has_windows:
            inline_aliases(column)
        if not isinstance(column, exp.Alias):
            continue
        if column.alias in inputs:
            exclude_columns(select, [column.alias])
        elif all(used.name != column.alias for used in column.find_all(exp.Column)):
            aliases[column.alias] = column.this
    for key in ("where", "qualify"):
        if clause := select.args.get(key):
            inline_aliases(clause)


def _emulate_rowids(select: exp.Select, temp_columns: TempColumns) -> None:
    """Expose the `rowid` column of temporary tables only where `select` references it."""
    tables = [table for table in find_own_nodes(select, exp.Table) if table.name in temp_columns]
    for window in find_own_nodes(select, exp.Window):
        if isinstance(window.this, exp.RowNumber) and not window.args.get("order"):
            # Statements that number the same table must assign the same numbers.
            key = exp.column(ROWID) if tables else build_raw_sql("monotonically_increasing_id()")
            window.set("order", exp.Order(expressions=[exp.Ordered(this=key, nulls_first=True)]))
    rowid_qualifiers = {c.table for c in find_own_nodes(select, exp.Column) if c.name == ROWID}
    for table in tables:
        if rowid_qualifiers & {"", table.alias_or_name}:
            exclude_columns(select, [ROWID], table.alias_or_name)
        else:
            subquery = build_raw_sql(
                "(SELECT * EXCEPT (rowid) FROM {0})", exp.to_identifier(table.name)
            )
            alias = exp.TableAlias(this=exp.to_identifier(table.alias_or_name))
            table.replace(exp.Table(this=subquery, alias=alias))


def _join_list_subqueries(select: exp.Select) -> None:
    """Spark allows no subquery in a function with a lambda, which `list_select` becomes."""
    for index, subquery in enumerate(find_own_nodes(select, exp.Subquery)):
        if isinstance(call := subquery.parent, exp.Anonymous) and call.name == "list_select":
            subquery.replace(exp.column(name := f"raremine_list_{index}"))
            alias = exp.TableAlias(this=exp.to_identifier(name), columns=[exp.to_identifier(name)])
            subquery.set("alias", alias)
            select.append("joins", exp.Join(this=subquery, kind="CROSS"))
            exclude_columns(select, [name])


def _merge_generators(select: exp.Select) -> None:
    """DuckDB zips the unnested lists of a SELECT, where Spark would take their cross product."""
    calls = [
        node
        for column in select.expressions
        for node in column.find_all(exp.Explode, exp.Anonymous)
        if node.parent_select is select
        and (isinstance(node, exp.Explode) or node.name == "generate_subscripts")
    ]
    if not calls:
        return
    first_list = next(call.this for call in calls if isinstance(call, exp.Explode))
    for call in calls:
        if not isinstance(call, exp.Explode):
            call.replace(exp.paren(exp.column(_INDEX_COLUMN) + 1))
        elif call.expressions:
            # The only option is `recursive`, which expands a struct to its fields.
            call.replace(build_raw_sql(f"{_ELEMENT_COLUMN}.*"))
        elif call.this == first_list:
            call.replace(exp.column(_ELEMENT_COLUMN))
        else:
            call.replace(exp.Bracket(this=call.this, expressions=[exp.column(_INDEX_COLUMN) + 1]))
    names = [_INDEX_COLUMN, _ELEMENT_COLUMN]
    alias = exp.TableAlias(
        this=exp.to_identifier("exploded"), columns=[*map(exp.to_identifier, names)]
    )
    if not select.args.get("from_"):
        select.from_(exp.select("1").subquery(), copy=False)
    generator = exp.Posexplode(this=first_list)
    select.append("laterals", exp.Lateral(this=generator, view=True, alias=alias))
    exclude_columns(select, names)


def _expand_star_replace(select: exp.Select) -> None:
    """Spark has no `* REPLACE`, so the replaced columns move to the end."""
    for column in [*select.expressions]:
        if (star := get_star(column)) and (replacements := star.args.pop("replace", None)):
            extend_except_clause(star, [replacement.alias for replacement in replacements])
            select.select(*replacements, copy=False)


def _move_qualify_to_subquery(select: exp.Select) -> None:
    """sqlglot's own rewrite would add the window's value to the columns of `*`."""
    if not (qualify := select.args.pop("qualify", None)):
        return
    outer_args = {key: select.args.pop(key, None) for key in ("with_", "order", "limit")}
    inner = exp.Select(**select.args).select(qualify.this.as_("raremine_qualifies"), copy=False)
    select.args.clear()
    select.select(exp.Star(except_=[exp.column("raremine_qualifies")]), copy=False)
    select.from_(inner.subquery(copy=False), copy=False).where("raremine_qualifies", copy=False)
    for key, clause in outer_args.items():
        select.set(key, clause)
