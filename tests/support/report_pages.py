"""Inputs for reports, and functions that read a report's page in Playwright."""

import csv
import json

LETTERS = [list(basket) for basket in ["ABDE", "AC", "ABCE", "BCE", "ABCE"]]
MARKUP_ITEMS = [
    "</script><b>x</b>",
    "<img src=x onerror=alert(1)>",
    "<!--<script>",
    "$x$ {{ y }} &amp;",
]


def wait_for_charts(page):
    page.wait_for_selector("body[data-ready]", state="attached")


def read_first_column(page):
    """Return the items of each row of the table's current page."""
    return page.locator("tbody td:first-child").evaluate_all(
        "cells => cells.map(cell => [...cell.querySelectorAll('.item')].map(e => e.textContent))"
    )


def download_rows(page):
    """Return the filtered rows, as dictionaries of the CSV file's text."""
    with page.expect_download() as download:
        page.locator("#download").dispatch_event("click")
    with download.value.path().open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def download_ids(page):
    return [int(row["id"]) for row in download_rows(page)]


def parse_field(text, expected):
    """Parse a CSV field as the type of `expected`."""
    if isinstance(expected, list):
        return json.loads(text)
    return (text or None) if expected is None else type(expected)(text)


def assert_rows_equal(actual_rows, relation):
    """Assert that the CSV rows have exactly the values of `relation`, in its order."""
    expected = relation.fetchall()
    assert expected
    actual = [
        tuple(map(parse_field, (row[name] for name in relation.columns), expected_row, strict=True))
        for row, expected_row in zip(actual_rows, expected, strict=True)
    ]
    assert actual == expected
