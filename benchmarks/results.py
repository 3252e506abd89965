"""Times matching and HTML reports. Run `python -m benchmarks.results`."""

import logging
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

import raremine_sql
from benchmarks.datasets import GENERATED_DATASETS, LONG_LAYOUT, open_database
from benchmarks.markdown import print_header, print_row
from benchmarks.measurement import measure_seconds
from benchmarks.quest import generate_baskets
from raremine_sql.reporting.html.selection import MAX_ROW_COUNT

_RUN_COUNT = 3
# Changes a control, and returns the seconds until the next frame has been drawn.
_TIME_INPUT_SCRIPT = """async (control, [eventType, value]) => {
    const start = performance.now();
    control.value = value;
    control.dispatchEvent(new Event(eventType));
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return (performance.now() - start) / 1000;
}"""


def _create_miner(dataset):
    con = open_database()
    con.from_arrow(generate_baskets(**GENERATED_DATASETS[dataset])).create("baskets")
    return raremine_sql.Miner(con, "baskets", **LONG_LAYOUT)


def benchmark_matching(miner):
    rules = miner.rules(min_count=1500, min_confidence=0.5, max_consequent=1, top_k=10_000)
    print_header("method", "rules", "transactions", "rows", "s")
    for method in (rules.matches, rules.apply):
        seconds = min(measure_seconds(method) for _ in range(_RUN_COUNT))
        counts = len(rules), rules.run["n"], len(method())
        print_row(f"`{method.__name__}`", *(f"{count:,}" for count in counts), f"{seconds:.1f}")


def benchmark_reports(miner):
    """Each report has a million rows. A search or a sort is the slowest of several."""
    print_header(
        *("report of", "rows", "write s", "file MB"),
        *("table shown s", "charts drawn s", "search s", "sort s"),
    )
    with TemporaryDirectory() as directory, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        path = Path(directory, "report.html")
        for result, sort_columns in [
            (miner.minimal_rare(min_count=600), ["surprise", "items"]),
            (miner.rules(min_count=40, min_confidence=0.5), ["lift", "antecedent"]),
        ]:
            where = f"id <= {MAX_ROW_COUNT}"
            write_seconds = measure_seconds(result.report, path, where=where, replace=True)
            runs = [_measure_page(browser, path, sort_columns) for _ in range(_RUN_COUNT)]
            print_row(
                f"`{result.run['task']}`",
                f"{len(result.relation.filter(where)):,}",
                f"{write_seconds:.1f}",
                f"{path.stat().st_size / 1e6:.1f}",
                *(f"{min(seconds):.2f}" for seconds in zip(*runs, strict=True)),
            )


def _measure_page(browser, path, sort_columns):
    """Return the seconds until the table and the charts are shown, and those of each input."""
    with browser.new_page(offline=True) as page:

        def measure_input(selector, event_type, value):
            page.wait_for_selector("body[data-ready]")
            return page.locator(selector).evaluate(_TIME_INPUT_SCRIPT, [event_type, value])

        table_seconds = measure_seconds(page.goto, path.as_uri())
        table_seconds += measure_seconds(page.wait_for_selector, "tbody tr")
        chart_seconds = table_seconds + measure_seconds(page.wait_for_selector, "body[data-ready]")
        sort_seconds = [measure_input("#sort", "change", f"desc {name}") for name in sort_columns]
        # A search keeps the last sort, so its time includes sorting the matches.
        search_seconds = [measure_input("#search", "input", text) for text in ("1", "12, 7")]
        return table_seconds, chart_seconds, max(search_seconds), max(sort_seconds)


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    benchmark_matching(_create_miner("quest_1m"))
    benchmark_reports(_create_miner("quest_300k"))
