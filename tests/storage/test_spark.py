"""Replacing a result on Spark, which has no transactions, never loses both results."""

import signal

import pytest

from raremine_sql import Miner, RaremineError, load
from tests.support.helpers import fetch_itemsets, observe_statements

pytestmark = pytest.mark.xdist_group("spark")


def test_replace_keeps_a_result_after_a_failed_rename_or_an_interrupt(spark):
    miner = Miner(spark, spark.createDataFrame([([1],), ([1, 2],)], "basket ARRAY<INT>"))
    miner.frequent(min_count=2, into="replaced")

    def replace_result(on_rename):
        def handle_statement(statement):
            if "_staging" in statement and "RENAME" in statement:
                on_rename()

        with observe_statements(handle_statement):
            miner.frequent(min_count=1, max_length=1, into="replaced", replace=True)

    def raise_error():
        raise RaremineError("The metastore is unavailable.")

    with pytest.raises(RaremineError, match="metastore"):
        replace_result(raise_error)
    assert fetch_itemsets(load(spark, "replaced").local()) == {(1,): 2}
    with pytest.raises(KeyboardInterrupt):
        replace_result(lambda: signal.raise_signal(signal.SIGINT))
    assert sorted(map(tuple, spark.table("replaced_flat").select("items").collect())) == [
        ("1",),
        ("2",),
    ]
    load(spark, "replaced").drop()
    assert not [table for table in spark.catalog.listTables() if not table.isTemporary]
