"""Tables as text, for a terminal or a notebook."""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from html import escape
from typing import Self

lazy import duckdb

from raremine_sql.result_kinds import get_result_kind
from raremine_sql.run_record import RunRecord
lazy from raremine_sql.backends.identifiers import quote_identifier

PREVIEW_ROW_COUNT, _MAX_PATTERNS_PER_CELL = 20, 3
# Omitted to save width, as they can be derived from the other columns.
_DERIVED_COLUMNS = ("length", "antecedent_count", "consequent_count", "leverage", "conviction")


@dataclass(frozen=True)
class Preview:
    # Maps each column name to whether the column is numeric.
    columns: dict[str, bool]
    rows: list[list[str]]

    @classmethod
    def from_result(cls, relation: duckdb.DuckDBPyRelation, record: RunRecord) -> Self:
        """Format the first rows of `relation`, which is a sorted result."""
        hidden_columns = get_hidden_columns(record)
        names = [quote_identifier(name) for name in relation.columns if name not in hidden_columns]
        rows = relation.limit(PREVIEW_ROW_COUNT).select(", ".join(names))
        return cls.from_relation(rows, " → " if get_result_kind(record).is_sequential else ", ")

    @classmethod
    def from_relation(cls, relation: duckdb.DuckDBPyRelation, item_separator: str = ", ") -> Self:
        rows = relation.fetchall()
        columns = {
            name: any(isinstance(row[index], int | float) for row in rows)
            for index, name in enumerate(relation.columns)
        }
        return cls(columns, [[_format_cell(cell, item_separator) for cell in row] for row in rows])

    def render_html(self, caption: str) -> str:
        def render_row(tag: str, texts: Iterable[str]) -> str:
            cells = (
                f'<{tag} style="text-align: {"right" if is_numeric else "left"}">{text}</{tag}>'
                for is_numeric, text in zip(self.columns.values(), map(escape, texts), strict=True)
            )
            return f"<tr>{''.join(cells)}</tr>"

        # These classes stop a notebook from parsing text between two dollar signs as TeX.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p>{escape(caption)}</p><table>'
            f"<thead>{render_row('th', self.columns)}</thead>"
            f"<tbody>{''.join(render_row('td', row) for row in self.rows)}</tbody></table></div>"
        )


def align_columns(rows: list[list[str]], left_aligned: Container[int] = ()) -> list[str]:
    """Format `rows` as lines, right-aligning each column whose index is not in `left_aligned`."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            cell.ljust(widths[index]) if index in left_aligned else cell.rjust(widths[index])
            for index, cell in enumerate(row)
        ).rstrip()
        for row in rows
    ]


def get_hidden_columns(record: RunRecord) -> set[str]:
    hidden_columns = {*_DERIVED_COLUMNS, *get_result_kind(record).hidden_columns}
    if record["task"] == "find_surprises":
        hidden_columns |= {"support", "p_value"}
    return hidden_columns - {record["options"].get("by"), *record["source"]["transaction"]}


def _format_cell(value: object, item_separator: str = ", ") -> str:
    if isinstance(value, list) and value and isinstance(value[0], list):
        text = "; ".join(map(_format_cell, value[:_MAX_PATTERNS_PER_CELL]))
        omitted_count = len(value) - _MAX_PATTERNS_PER_CELL
        return f"{text}; and {omitted_count:,} more" if omitted_count > 0 else text
    if isinstance(value, list):
        return item_separator.join(map(_quote_item, map(str, value)))
    if isinstance(value, float):
        return f"{value:.4g}"
    return "" if value is None else f"{value:,}" if type(value) is int else str(value)


def _quote_item(text: str) -> str:
    """Quote an item that contains a comma, unless it is a bin such as age=[30, 45)."""
    return f'"{text}"' if "," in text and not ("=[" in text and text.endswith(")")) else text
