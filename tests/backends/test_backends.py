"""The same correctness tests on DuckDB and on Spark, whose executors are separate processes.

Spark takes a second per statement, so the cases marked `slow_on_spark` run on it only with --slow.
"""

import os
import random
import signal
import subprocess
import threading
import time
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest

import raremine_sql
from raremine_sql import InputError, Miner, TooManyPatterns, load
from tests.support import reference
from tests.support.helpers import (
    COMMAND,
    add_complements,
    fetch_class_counts,
    fetch_itemsets,
    fetch_rules,
    generate_edge_case_baskets,
)

# One worker runs them all, so that Spark starts once.
pytestmark = pytest.mark.xdist_group("spark")
slow_on_spark = pytest.mark.parametrize(
    "connection", ["duckdb", pytest.param("spark", marks=pytest.mark.slow)], indirect=True
)
LONG = {"transaction": "tid", "item": "item"}


@pytest.fixture(params=["duckdb", "spark"])
def connection(request):
    if request.param == "duckdb":
        return raremine_sql.connect()
    return request.getfixturevalue("spark")


def create_source(connection, rows):
    table = pyarrow.Table.from_pylist(rows)
    return connection.createDataFrame(table) if hasattr(connection, "createDataFrame") else table


def create_long_miner(connection, baskets, **options):
    rows = [
        {"tid": tid, "item": item, "y": int(tid % 3 == 0)}
        for tid, basket in enumerate(baskets)
        for item in basket or [None]
    ]
    return Miner(connection, create_source(connection, rows), **LONG, **options)


def generate_sparse_baskets(rng):
    """Enough items for a list projection, and one that is a perfect extension of all others."""
    return [[-1, *rng.sample(range(100), 3)] for _ in range(60)] * 2 + [[i] for i in range(100)] * 9


def test_minimal_rare_itemsets_are_stored_with_their_views(connection):
    baskets = generate_sparse_baskets(random.Random(1))
    create_long_miner(connection, baskets).minimal_rare(min_count=3, max_length=2, into="rare")
    result, expected = load(connection, "rare"), reference.minimal_rare(baskets, 3, max_length=2)
    assert fetch_itemsets(result.local()) == expected
    assert result.relation.columns == ["id", "items", "length", "support_count", "support"]
    assert set(fetch_rows(connection, "SELECT items FROM rare_flat")) == {
        (", ".join(map(str, items)),) for items in expected
    }
    assert sorted(fetch_rows(connection, "SELECT item FROM rare_items")) == sorted(
        (item,) for items in expected for item in items
    )
    with pytest.raises(InputError, match="replace=True"):
        create_long_miner(connection, baskets).frequent(min_count=3, into="rare")
    result.drop()
    assert fetch_rows(connection, "SHOW TABLES") == []


def fetch_rows(connection, query):
    rows = connection.sql(query)
    return list(map(tuple, rows.collect() if hasattr(rows, "sparkSession") else rows.fetchall()))


def test_rules_with_negation(connection):
    baskets, options = [[1, 2], [1, 2], [1], [3], [], [1, 3]], {"min_count": 2, "max_length": 2}
    actual = create_long_miner(connection, baskets).rules(negate=True, **options)
    assert fetch_rules(actual.local()) == reference.rules(add_complements(baskets), **options)
    actual.drop()


TASKS = {
    "frequent": {"min_count": 2},
    "minimal_rare": {"min_count": 4, "include_zero": True},
    "perfectly_rare": {"min_count": 1, "max_count": 12},
    "rare": {"max_count": 4},
}


@slow_on_spark
@pytest.mark.parametrize("shape", ["edge cases", "negated", "sparse", "lists"])
@pytest.mark.parametrize("task", TASKS)
def test_itemsets(connection, task, shape, iteration):
    rng = random.Random(f"{task} {shape} {iteration}")
    baskets = (
        generate_sparse_baskets(rng)
        if shape == "sparse"
        else [*generate_edge_case_baskets(rng), [0, 1]]
    )
    miner, options = create_long_miner(connection, baskets), TASKS[task] | {"max_length": 4}
    if shape == "lists":
        miner = Miner(
            connection, create_source(connection, [{"basket": basket} for basket in baskets])
        )
    if shape == "negated":
        options.pop("include_zero", None)
    actual = getattr(miner, task)(negate=shape == "negated", **options)
    max_length = options.pop("max_length")
    baskets = add_complements(baskets) if shape == "negated" else baskets
    expected = getattr(reference, task)(baskets, **options)
    assert fetch_itemsets(actual.local()) == {
        items: count for items, count in expected.items() if len(items) <= max_length
    }


@slow_on_spark
@pytest.mark.parametrize(
    ("task", "options"),
    [
        ("frequent", {"min_count": 2, "containing": "1", "excluding": "2", "keep": "generators"}),
        ("frequent", {"min_count": 9, "negate": ["0", "1"], "max_negated": 1}),
        ("minimal_rare", {"min_count": 9, "any_of": ["3", "4"], "min_length": 2}),
        ("frequent", {"top_k": 5}),
        ("frequent", {"min_count": 99}),
        (
            "rules",
            {"min_count": 3, "max_count": 9, "min_confidence": 0.5, "measures": ["phi", "zhang"]},
        ),
        ("rules", {"min_count": 3, "consequent": "0", "min_improvement": 0, "min_lift": 1}),
        ("rules", {"min_count": 3, "min_confidence": 1, "max_length": 2, "excluding": "10"}),
        ("rules", {"min_count": 3, "min_confidence": 0.5, "antecedent": ["0", "1"]}),
        ("rules", {"min_count": 3, "top_k": 4, "by": "leverage"}),
    ],
)
def test_results_with_options_equal_those_on_duckdb(connection, task, options):
    rng = random.Random(5)
    baskets = [
        [str(i) for i in range(5) if rng.random() < 0.6] + ["it's \\ é"] * (n % 2)
        for n in range(30)
    ]
    baskets[0].append("10")
    actual, expected = (
        getattr(create_long_miner(con, baskets), task)(**options)
        for con in (connection, raremine_sql.connect())
    )
    assert actual.local().in_order().fetchall() == expected.in_order().fetchall()


@slow_on_spark
@pytest.mark.parametrize("keep", [None, "minimal"])
def test_emerging_patterns(connection, keep):
    rng = random.Random(2)
    baskets = [rng.sample(range(5), 3) for _ in range(20)]
    options = {"min_count": 2, "min_growth": 1.5, "keep": keep, "max_length": 3 if keep else 2}
    actual = create_long_miner(connection, baskets, label="y").emerging(target=1, **options)
    assert (
        fetch_class_counts(actual)
        == reference.emerging(baskets, [n % 3 == 0 for n in range(20)], **options)
        != {}
    )
    actual.drop()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("task", "options"),
    [
        ("rules", {"top_k": 3}),
        ("emerging", {"target": 1, "min_count": 1, "min_growth": 0, "significance": 1}),
    ],
)
def test_significance_on_spark_equals_duckdb(spark, task, options):
    baskets = [[0, 1]] * 9 + [[2, 3]] * 35 + [[1, 2]] * 3 + [[5]] * 40
    actual, expected = (
        getattr(create_long_miner(con, baskets, label="y"), task)(**options).local().in_order()
        for con in (spark, raremine_sql.connect())
    )
    assert actual.fetchall() == expected.fetchall() != []


@slow_on_spark
def test_composite_keys_special_characters_and_labelled_baskets(connection):
    special_item = "it's ${env:HOME} \\"
    rows = [
        {"a": n // 2, "b": "x", "item": item}
        for n, item in enumerate([special_item, "?", special_item, "z"])
    ]
    miner = Miner(
        connection,
        create_source(connection, rows),
        transaction=["a", "b"],
        item="item",
        missing="?",
    )
    assert fetch_itemsets(miner.frequent(min_count=1, containing=special_item).local()) == {
        (special_item,): 2,
        (special_item, "z"): 1,
    }
    rows = [{"basket": [1], "y": "a"}, {"basket": [2], "y": "b"}, {"basket": [1], "y": None}]
    actual = Miner(connection, create_source(connection, rows), label="y").emerging(
        target="a", min_count=1, min_growth=2
    )
    assert fetch_class_counts(actual) == {(1,): (1, 0)}


@slow_on_spark
def test_command_mines_a_parquet_file(connection, tmp_path):
    rows = pyarrow.table({"tid": [1, 1, 2], "item": ["a", "b", "a"]})
    pyarrow.parquet.write_table(rows, tmp_path / "rows.parquet")
    command = "minimal-rare rows.parquet --transaction tid --item item --min-count 2"
    command += " --spark local[1]" * hasattr(connection, "sparkContext")
    stdout = subprocess.check_output([*COMMAND, *command.split()], cwd=tmp_path, text=True)
    assert stdout == 'items,length,support_count,support\n"[""b""]",1,1,0.5\n'


def test_unsupported_feature_on_spark_raises_input_error(spark):
    miner = create_long_miner(spark, [[1, 2]])
    for name, operation in {
        "correlated": lambda: miner.correlated(min_bond=0.5),
        "stratify=": lambda: miner.find_surprises(stratify="y"),
        "order=": lambda: create_long_miner(spark, [[1]], order="y").frequent(min_count=1),
        "profile": miner.profile,
        "time_zone=": lambda: Miner(spark, spark.range(2), time_zone="UTC").frequent(min_count=1),
    }.items():
        with pytest.raises(InputError, match=f"{name}.* not run on Spark"):
            operation()


@slow_on_spark
def test_errors_leave_no_table(connection):
    before = fetch_rows(connection, "SHOW TABLES")
    with pytest.raises(TooManyPatterns):
        create_long_miner(connection, [list(range(30))]).frequent(min_count=1)
    with pytest.raises(InputError, match=r"no item 'tee'.*'tea'"):
        create_long_miner(connection, [["tea"]]).frequent(min_count=1, containing="tee")
    assert fetch_rows(connection, "SHOW TABLES") == before


@slow_on_spark
def test_result_is_correct_after_an_executor_is_killed(connection):
    if not hasattr(connection, "sparkContext"):
        pytest.skip("DuckDB has no executors")
    application_id, killed_pids = connection.sparkContext.applicationId.encode(), []

    def kill_executor():
        time.sleep(6)
        for process in Path("/proc").glob("[0-9]*/cmdline"):
            command = process.read_bytes() if process.exists() else b""
            if (
                b"CoarseGrainedExecutorBackend" in command
                and application_id in command
                and not killed_pids
            ):
                killed_pids.append(int(process.parent.name))
                os.kill(killed_pids[0], signal.SIGKILL)

    baskets = generate_sparse_baskets(random.Random(3))
    (thread := threading.Thread(target=kill_executor)).start()
    actual = create_long_miner(connection, baskets).frequent(min_count=2)
    assert killed_pids
    assert fetch_itemsets(actual.local()) == reference.frequent(baskets, 2)
    thread.join()
