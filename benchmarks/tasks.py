"""Times every task and its main options from Python, SQL and the command line."""

import argparse
import logging
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory

import raremine_sql
from benchmarks.datasets import LONG_LAYOUT, load_baskets, open_database
from benchmarks.markdown import print_header, print_row
from benchmarks.measurement import measure_seconds
from benchmarks.programs import build_cli_arguments
from benchmarks.quest import generate_baskets

# Each input has generator options, an item type and a minimum count.
_INPUTS = {
    "tiny": (
        {"transaction_count": 200, "item_count": 30, "basket_length": 4, "pattern_count": 20},
        "INTEGER",
        8,
    ),
    "sparse": (
        {"transaction_count": 60_000, "item_count": 1200, "basket_length": 9},
        "VARCHAR",
        120,
    ),
    "dense": (
        {"transaction_count": 30_000, "item_count": 60, "basket_length": 14, "pattern_count": 30},
        "INTEGER",
        1500,
    ),
    "large": ({"transaction_count": 500_000, "item_count": 800}, "INTEGER", 1500),
}
_SOURCE_OPTIONS = ("label", "group_by", "weight", "taxonomy", "order")
_GROUP_COUNT = 10


def _build_calls(min_count, max_count, top_item):
    """Map each row title to a task and its options. `top_item` is the most frequent item."""
    minimum = {"min_count": min_count}
    count_range = {"min_count": max(min_count // 10, 2), "max_count": max_count}
    sequences = {"min_count": min_count // 2, "order": "step"}
    rules = minimum | {"min_confidence": 0.5}
    return {
        "frequent": ("frequent", minimum),
        **{
            f"keep={keep}": ("frequent", minimum | {"keep": keep})
            for keep in ("closed", "maximal", "generators")
        },
        "containing=": ("frequent", minimum | {"containing": top_item}),
        "negate=": ("frequent", minimum | {"negate": top_item}),
        "group_by=": (
            "frequent",
            {"min_count": max(min_count // _GROUP_COUNT, 2), "group_by": "store"},
        ),
        "weight=": ("frequent", {"min_count": 3 * min_count, "weight": "copies"}),
        "taxonomy=": ("frequent", minimum | {"taxonomy": "categories", "max_length": 3}),
        "minimal_rare": ("minimal_rare", minimum),
        "measures=": ("minimal_rare", minimum | {"measures": "all"}),
        "find_surprises": ("find_surprises", {}),
        "stratify=": ("find_surprises", {"stratify": "class"}),
        "perfectly_rare": ("perfectly_rare", count_range),
        "rare": ("rare", minimum | {"max_count": 2 * min_count}),
        "rare_item": ("rare_item", {"min_count": min_count // 3, "max_count": max_count}),
        "multiple_supports": ("multiple_supports", minimum | {"beta": 0.3}),
        "correlated": ("correlated", {"min_bond": 0.2}),
        "rules": ("rules", rules),
        "significance=": ("rules", rules | {"significance": 0.01}),
        "min_improvement=": ("rules", rules | {"min_improvement": 0.01}),
        "antecedent=": ("rules", rules | {"antecedent": top_item}),
        "top_k=": ("rules", rules | {"top_k": 100}),
        "sporadic_rules": ("sporadic_rules", count_range),
        "max_chance=": ("sporadic_rules", {"max_count": max_count, "max_chance": 1e-6}),
        "imperfect=": ("sporadic_rules", count_range | {"imperfect": True, "max_length": 4}),
        "minimal_rare_rules": ("minimal_rare_rules", minimum),
        "negation_basis": ("negation_basis", minimum | {"max_length": 2}),
        "emerging": (
            "emerging",
            {"label": "class", "target": 1, "min_count": min_count // 4, "min_growth": 2},
        ),
        "classifier": ("classifier", {"label": "class", "target": 1}),
        "outliers": ("outliers", {}),
        "outliers(min_count=)": (
            "outliers",
            {"min_count": min_count // 4, "max_length": 2, "any_of": top_item},
        ),
        "outliers, order=": ("outliers", {"order": "step"}),
        "find_frequent_sequences": ("find_frequent_sequences", sequences),
        "max_gap=": ("find_frequent_sequences", sequences | {"max_gap": 3}),
        "find_minimal_rare_sequences": ("find_minimal_rare_sequences", sequences),
        "find_sequence_rules": ("find_sequence_rules", sequences | {"min_confidence": 0.3}),
    }


def _prepare_input(name, database):
    """Write the tables `baskets` and `categories`, and return their calls. 10% of the transactions
    have class 1, and a category has 10 items.
    """
    generator_options, item_type, min_count = _INPUTS[name]
    with open_database(database) as con:
        rows = con.from_arrow(generate_baskets(**generator_options, seed=77))
        rows.select(f"""
            tid, item::{item_type} AS item, (tid % 10 = 0)::INTEGER AS class, 1 + tid % 5 AS copies,
            tid // 10 % {_GROUP_COUNT} AS store, hash(hash(tid, item)) % 1000 AS step
        """).create("baskets")
        categories_sql = f"item::{item_type} AS child, (-1 - item // 10)::{item_type} AS parent"
        rows.select(categories_sql).distinct().create("categories")
        [(lower_quartile, top_item)] = con.sql(f"""
            SELECT quantile_disc(count, 0.25) FILTER (count >= {min_count}), arg_max(item, count)
            FROM (SELECT item, count(*) AS count FROM baskets GROUP BY item)
        """).fetchall()
    return _build_calls(min_count, lower_quartile + 1, top_item)


def _load_input(database, **config):
    con = load_baskets(database, **config)
    con.execute("CREATE TABLE categories AS FROM source.categories; DETACH source")
    raremine_sql.register(con)
    return con


def _run_cli(*arguments):
    executable = Path(sys.executable).with_name("raremine")
    subprocess.run([executable, *map(str, arguments)], check=True, capture_output=True)


def _time_python(con, task, options):
    source_options = {name: value for name, value in options.items() if name in _SOURCE_OPTIONS}
    task_options = {name: value for name, value in options.items() if name not in source_options}
    miner = raremine_sql.Miner(con, "baskets", **LONG_LAYOUT, **source_options)
    return measure_seconds(getattr(miner, task), **task_options)


def _time_sql(con, task, options):
    options = LONG_LAYOUT | options
    arguments_sql = ", ".join(f'"{name}" := {value!r}' for name, value in options.items())
    query = f"SELECT count(*) FROM raremine_{task}('baskets', {arguments_sql})"
    return measure_seconds(lambda: con.sql(query).fetchall())


def _time_cli(database, task, options):
    arguments = build_cli_arguments(task, LONG_LAYOUT | options)
    arguments += ["--db", database, "--out", database.with_suffix(".parquet"), "--replace"]
    return measure_seconds(_run_cli, *arguments)


def benchmark_tasks(databases, calls):
    call_cells, interface_cells = defaultdict(list), defaultdict(list)
    for name, database in databases.items():
        durations = defaultdict(list)
        with _load_input(database) as con:
            query = "CREATE TEMP TABLE baseline AS SELECT tid, item FROM baskets GROUP BY ALL"
            call_cells["one GROUP BY"].append(f"{measure_seconds(con.execute, query):.3f}")
            for title, call in calls[name].items():
                durations["Python"].append(seconds := _time_python(con, *call))
                durations["SQL"].append(_time_sql(con, *call))
                durations["command"].append(_time_cli(database, *call))
                times = ", ".join(f"{key} {values[-1]:.2f} s" for key, values in durations.items())
                print(f"{title} on {name}: {times}", file=sys.stderr)
                call_cells[f"`{title}`"].append(f"{seconds:.2f}")
        for interface, values in durations.items():
            interface_cells[interface].append(f"{geometric_mean(values):.2f}")
    for first_column, caption, rows in [
        ("call", "Seconds from Python:", call_cells),
        ("interface", "Seconds by interface, as the geometric mean of all calls:", interface_cells),
    ]:
        print_header(first_column, *databases, caption=caption)
        for title, cells in rows.items():
            print_row(title, *cells)


def benchmark_threads(database, calls):
    caption = "Threads on the large input, best of two runs:"
    print_header("call", "1 thread s", "2 threads s", "speedup", caption=caption)
    with _load_input(database, threads=1) as serial, _load_input(database, threads=2) as parallel:
        for title in ("frequent", "keep=closed", "minimal_rare", "perfectly_rare", "rules"):
            runs = [
                [_time_python(con, *calls[title]) for con in (serial, parallel)] for _ in range(2)
            ]
            serial_seconds, parallel_seconds = map(min, zip(*runs, strict=True))
            cells = f"{serial_seconds:.2f}", f"{parallel_seconds:.2f}"
            print_row(f"`{title}`", *cells, f"{serial_seconds / parallel_seconds:.1f}")


def benchmark_latency(run_count=11):
    example = ["minimal-rare", Path(__file__).parents[1] / "examples" / "pharmacy.csv"]
    example += ["--transaction", "receipt", "--item", "product", "--min-count=15", "--max-length=2"]
    con = raremine_sql.connect()
    con.execute("""
        CREATE TABLE baskets AS SELECT tid, unnest(string_split(items, '')) AS item
        FROM unnest(['ABDE', 'AC', 'ABCE', 'BCE', 'ABCE']) WITH ORDINALITY AS rows(items, tid)
    """)
    miner = raremine_sql.Miner(con, "baskets", **LONG_LAYOUT)
    connect_command = [sys.executable, "-c", "import duckdb; duckdb.connect()"]
    operations = {
        "`raremine --help`": lambda: _run_cli("--help"),
        "the README's example, as a process": lambda: _run_cli(*example),
        "a process that only opens DuckDB": lambda: subprocess.run(connect_command, check=True),
        "`minimal_rare` on five transactions": lambda: miner.minimal_rare(min_count=3),
        "one join and GROUP BY on them": lambda: con.execute("""
            CREATE OR REPLACE TEMP TABLE pairs AS
            SELECT one.item, count(*) FROM baskets AS one JOIN baskets USING (tid) GROUP BY ALL
        """),
    }
    caption = f"Latency with compiled templates, median of {run_count} runs:"
    print_header("operation", "ms", caption=caption)
    for title, operation in operations.items():
        seconds = median(measure_seconds(operation) for _ in range(run_count))
        print_row(title, f"{1000 * seconds:.0f}")


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.tasks", description=__doc__)
    parser.add_argument("--input", action="append", choices=_INPUTS, help="default: all")
    names = parser.parse_args().input or list(_INPUTS)
    logging.disable(logging.WARNING)
    benchmark_latency()
    with TemporaryDirectory() as directory:
        databases = {name: Path(directory, f"{name}.duckdb") for name in names}
        calls = {name: _prepare_input(name, database) for name, database in databases.items()}
        benchmark_tasks(databases, calls)
        if "large" in names:
            benchmark_threads(databases["large"], calls["large"])


if __name__ == "__main__":
    main()
