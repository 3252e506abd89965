"""Translates the DuckDB functions and operators that sqlglot lacks, or maps to another meaning."""

import json
import re
from collections.abc import Sequence

from sqlglot import exp

from raremine_sql.backends.spark.syntax import build_raw_sql
from raremine_sql.backends.templates import render

_Type = exp.DataType.Type
_BITWISE_OPERATORS = {exp.BitwiseAnd: "&", exp.BitwiseOr: "|", exp.BitwiseXor: "^"}
# Spark's SQL for each function that sqlglot does not know, by the indexes of its arguments.
_FUNCTIONS = {
    "isfinite": "(abs({0}) < double('Infinity'))",
    "list_count": "size(array_compact({0}))",
    "list_position": "nullif(array_position({0}, {1}), 0)",
    "list_reduce": "aggregate({0}, {2}, {1})",
    "list_select": "transform({1}, raremine_at -> try_element_at({0}, int(raremine_at)))",
    "list_sum": "aggregate({0}, 0D, (raremine_sum, raremine_term) -> raremine_sum + raremine_term)",
    "list_unique": "size(array_distinct(array_compact({0})))",
    # Only the words for true and false are normalized on Spark, and those are ASCII.
    "nfc_normalize": "{0}",
    "strlen": "octet_length({0})",
    "suffix": "endswith({0}, {1})",
    "signbit": "startswith(string({0}), '-')",
    "to_hours": "make_dt_interval(0, {0})",
}
_DATE_FIELDS = {
    **{"%d": "d", "%m": "M", "%y": "yy", "%Y": "yyyy", "%b": "MMM", "%B": "MMMM"},
    **{"%H": "H", "%I": "h", "%M": "m", "%S": "s", "%p": "a"},
}


def translate_expression(node: exp.Expr) -> exp.Expr:
    """Return the replacement for `node`, whose children have been translated, or `node` itself."""
    match node:
        case exp.Anonymous() if node.name.lower() in _FUNCTIONS:
            return build_raw_sql(_FUNCTIONS[node.name.lower()], *node.expressions)
        case exp.Cast():
            return _translate_cast(node)
        case exp.BitwiseAnd() | exp.BitwiseOr() | exp.BitwiseXor():
            # DuckDB gives these operators one precedence, and Spark three.
            operator = _BITWISE_OPERATORS[type(node)]
            return build_raw_sql(f"(({{0}}) {operator} ({{1}}))", node.this, node.expression)
        case exp.BitwiseLeftShift() | exp.BitwiseRightShift():
            node.set("expression", exp.cast(node.expression, "INT"))
        case exp.Least(expressions=[]) | exp.Greatest(expressions=[]):
            return build_raw_sql("({0})", node.this)
        case exp.Trunc():
            return build_raw_sql("({0} - {0} % 1)", node.this)
        case exp.Hash():
            return exp.Anonymous(this="xxhash64", expressions=node.expressions)
        case exp.DataType(this=_Type.INT128):
            return exp.DataType.build("DECIMAL(38, 0)")
        case exp.Join(kind="SEMI" | "ANTI"):
            node.set("side", "LEFT")
        case exp.CTE():
            node.set("materialized", None)
        case exp.Table(catalog="temp"):
            node.set("catalog", None)
            node.set("db", None)
        case exp.Table(this=exp.GenerateSeries() as series):
            alias = exp.TableAlias(this=node.args["alias"].this)
            column = exp.to_identifier(node.alias_column_names[0])
            rows = build_raw_sql(
                "(SELECT explode({0}) AS {1})", exp.cast(series, "ARRAY<BIGINT>"), column
            )
            return exp.Table(this=rows, alias=alias)
    return _translate_list_function(node) or _translate_text_function(node) or node


def _translate_list_function(node: exp.Expr) -> exp.Expr | None:
    match node:
        case exp.Bracket(expressions=[exp.Slice() as bounds]):
            start = bounds.this or exp.Literal.number(1)
            end = bounds.expression or build_raw_sql("size({0})", node.this)
            return build_raw_sql(
                "slice({0}, {1}, greatest(({2}) - ({1}) + 1, 0))", node.this, start, end
            )
        case exp.Bracket(expressions=[index]):
            return build_raw_sql("try_element_at({0}, CAST({1} AS INT))", node.this, index)
        case exp.ArrayAgg(this=exp.Order() as order):
            assert not any(key.args.get("desc") for key in order.expressions)
            keys = [key.this for key in order.expressions]
            return _render_macro(
                "backends/spark/expressions:collect_sorted", value=order.this, keys=keys
            )
        case exp.Array(expressions=[exp.Comprehension() as loop]):
            return _render_macro(
                "backends/spark/expressions:map_filtered",
                value=loop.this,
                variable=loop.expression,
                elements=loop.args["iterator"],
                condition=loop.args.get("condition") or exp.true(),
            )
        case exp.Anonymous(this="list_grade_up", expressions=[elements, direction]):
            return _render_macro(
                "backends/spark/expressions:grade_list",
                elements=elements,
                is_ascending=exp.convert(direction.name == "ASC"),
            )
        case exp.Flatten():
            # DuckDB skips a NULL list.
            return build_raw_sql("flatten(array_compact({0}))", node.this)
        case exp.ArrayDistinct():
            return build_raw_sql("array_distinct(array_compact({0}))", node.this)
        case exp.ArrayToString():
            return build_raw_sql(
                "array_join(CAST({0} AS ARRAY<STRING>), {1})", node.this, node.expression
            )
    return None


def _translate_text_function(node: exp.Expr) -> exp.Expr | None:
    match node:
        case exp.Collate():
            # Spark's default collation is binary already.
            return build_raw_sql("{0}", node.this)
        case exp.RegexpFullMatch(expression=pattern):
            anchored = exp.Literal.string(rf"\A(?:{pattern.name})\z")
            return build_raw_sql("regexp_like({0}, {1})", node.this, anchored)
        case exp.RegexpReplace(expression=pattern):
            # Spark replaces every match. The templates anchor a pattern that must match once.
            flags = "(?i)" * ("i" in node.text("modifiers"))
            replacement = re.sub(r"\\(\d)", r"$\1", node.text("replacement"))
            literals = map(exp.Literal.string, (flags + pattern.name, replacement))
            return build_raw_sql("regexp_replace({0}, {1}, {2})", node.this, *literals)
        case exp.Monthname() | exp.Dayname():
            pattern = exp.Literal.string("MMMM" if isinstance(node, exp.Monthname) else "EEEE")
            return build_raw_sql("date_format(date({0}), {1})", node.this, pattern)
        case exp.Chr(expressions=[exp.Literal() as code]):
            # Spark's chr takes its argument modulo 256.
            return exp.Literal.string(chr(int(code.name)))
        case exp.Anonymous(this="enum_code", expressions=[exp.TryCast() as cast]):
            labels = exp.Array(expressions=cast.to.expressions)
            return build_raw_sql("(nullif(array_position({0}, {1}), 0) - 1)", labels, cast.this)
        case exp.Typeof():
            return _render_macro("backends/spark/expressions:get_type_name", value=node.this)
        case exp.Anonymous(this="try_strptime", expressions=[text, formats]):
            patterns = [
                exp.Literal.string(re.sub("%.", lambda m: _DATE_FIELDS[m[0]], literal.name))
                for literal in formats.expressions
            ]
            return _render_macro(
                "backends/spark/expressions:parse_formats", text=text, patterns=patterns
            )
        case exp.JarowinklerSimilarity():
            # It only ranks the names that an error suggests.
            return build_raw_sql("-levenshtein({0}, {1})", node.this, node.expression)
    return None


def _translate_cast(cast: exp.Cast) -> exp.Expr:
    match cast, cast.to.this, cast.this:
        case exp.TryCast(), _Type.DOUBLE, value:
            return _render_macro("backends/spark/expressions:parse_double", value=value)
        case exp.TryCast(), _Type.TIMESTAMP | _Type.TIMESTAMPNTZ, value:
            return _render_macro("backends/spark/expressions:parse_timestamp", value=value)
        case exp.TryCast(), _Type.TIME, value:
            return _render_macro("backends/spark/expressions:parse_time", value=value)
        case _, _Type.TEXT | _Type.VARCHAR, exp.Cast() as number if number.is_type("DOUBLE"):
            return _render_macro("backends/spark/expressions:format_double", value=number)
        case _, _Type.ARRAY, exp.Literal(is_string=True) as text:
            elements = [exp.Literal.string(value) for value in json.loads(text.name)]
            cast.set("this", exp.Array(expressions=elements))
    return cast


def _render_macro(macro: str, **arguments: exp.Expr | Sequence[exp.Expr]) -> exp.Expr:
    """Return the Spark SQL that `macro` renders from the SQL of its `arguments`."""
    values = {
        name: [node.sql("spark") for node in argument]
        if isinstance(argument, Sequence)
        else argument.sql("spark")
        for name, argument in arguments.items()
    }
    return exp.Var(this=render(macro, **values))
