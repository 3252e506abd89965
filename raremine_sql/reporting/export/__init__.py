"""Writes rows to files atomically."""

from raremine_sql.reporting.export.formats import (
    RESULT_FORMATS,
    ROW_FORMATS,
    fetch_listed_items,
    is_ordered_by_surprise,
    render_ordered_query,
    write_result,
    write_rows,
)
from raremine_sql.reporting.export.output_file import open_output_path, validate_output_path

__all__ = [
    "RESULT_FORMATS",
    "ROW_FORMATS",
    "fetch_listed_items",
    "is_ordered_by_surprise",
    "open_output_path",
    "render_ordered_query",
    "validate_output_path",
    "write_result",
    "write_rows",
]
