"""The report of a result: one self-contained HTML file."""

from raremine_sql.reporting.html.page import write_report

__all__ = ["write_report"]
