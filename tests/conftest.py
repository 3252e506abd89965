import os
import random
import shutil
import signal
from pathlib import Path

import pytest

import raremine_sql
from raremine_sql.patterns import mined_itemsets
from raremine_sql.search import bitmask_level, itemset_search, itemsets
from raremine_sql.search.sequences import index as sequence_index
from raremine_sql.search.sequences import search as sequence_search
from tests.support.helpers import LONG, SHOP, limit_root_width
from tests.support.postgres import find_pg_ctl, run_postgres_server


def pytest_addoption(parser):
    parser.addoption("--rounds", type=int, default=1, help="random tables per property test")
    parser.addoption("--slow", action="store_true", help="also run the tests that CI omits")


def pytest_configure():
    # Workers have a core each, and numpy's idle threads would spin on the others.
    os.environ.setdefault("OMP_NUM_THREADS", "1")


def pytest_itemcollected(item):
    """Mark the tests that request an integration fixture, directly or by a parameter. The quick
    tests have every sixth seed, and the integration tests the other multiples of three.
    """
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    names = {*item.fixturenames, *(v for v in parameters.values() if isinstance(v, str))}
    fixtures = {"browser", "data", "postgres", "postgres_server", "spark"}
    if fixtures & names or parameters.get("seed", 0) % 6:
        item.add_marker(pytest.mark.integration)


def pytest_collection_modifyitems(config, items):
    """Without --slow, deselect the slow tests and two of every three seeds."""

    def is_slow(item):
        parameters = item.callspec.params if hasattr(item, "callspec") else {}
        return item.get_closest_marker("slow") or parameters.get("seed", 0) % 3

    if not config.getoption("slow"):
        config.hook.pytest_deselected(items=list(filter(is_slow, items)))
        items[:] = [item for item in items if not is_slow(item)]


def pytest_generate_tests(metafunc):
    if "iteration" in metafunc.fixturenames:
        metafunc.parametrize("iteration", range(metafunc.config.getoption("rounds")))


@pytest.fixture(autouse=True)
def restore_sigint_handler():
    """A background job ignores SIGINT, and Spark installs its own handler."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def con(request):
    """Use one thread, which is faster on small data, except on real data and with --slow."""
    is_small = "data" not in request.fixturenames and not request.config.getoption("slow")
    with raremine_sql.connect(config={"threads": 1} if is_small else None) as connection:
        yield connection


@pytest.fixture
def random_strategies(request, monkeypatch):
    """Lower some size thresholds of the search, so that a small input acts as a large one."""
    rng = random.Random(request.node.name)
    limit_root_width(monkeypatch, rng.choice([2, 4, 63, 63, 63, 63]))
    for module, name, value in [
        (bitmask_level, "_MIN_LOOKAHEAD_BIT_COUNT", 0),
        (itemsets, "_MIN_LOOKUP_ROW_COUNT", 0),
        (itemset_search, "_MAX_RECURSIVE_PROJECTION_ROW_COUNT", 12),
        (sequence_search, "_MAX_UNCHECKED_LEVEL_COUNT", 2),
        (sequence_search, "_MAX_RECURSIVE_PROJECTION_ROW_COUNT", 30),
        (mined_itemsets, "_MAX_LOOKED_UP_ITEM_COUNT", 0),
        (sequence_index, "_MAX_MERGED_EVENT_COUNT", 3),
    ]:
        if rng.random() < 0.4:
            monkeypatch.setattr(module, name, value)


@pytest.fixture
def database(tmp_path):
    """A database file with the shop's receipts in `sales`."""
    path = tmp_path / "shop.duckdb"
    with raremine_sql.connect(path) as connection:
        _create_sales(connection)
    return path


@pytest.fixture
def shop(con):
    """A miner of the shop's receipts, which are in `sales`."""
    _create_sales(con)
    return raremine_sql.Miner(con, "sales", **LONG)


@pytest.fixture
def data():
    if "RAREMINE_DATA" not in os.environ:
        pytest.skip("RAREMINE_DATA does not name a directory of real data")
    return Path(os.environ["RAREMINE_DATA"]).absolute()


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    """Mark its tests with xdist_group("spark"), so that one worker starts one session."""
    sql = pytest.importorskip("pyspark.sql")
    if not shutil.which("java"):
        pytest.skip("Java is not installed")
    settings = {
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
        "spark.sql.shuffle.partitions": 2,
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": False,
        "spark.ui.showConsoleProgress": False,
        "spark.executor.memory": "512m",
        # On a few rows, compiling costs more than it saves.
        "spark.sql.codegen.wholeStage": False,
        "spark.sql.adaptive.enabled": False,
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1",
    }
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    session = (
        sql.SparkSession.builder.master("local-cluster[2,1,512]").config(map=settings).getOrCreate()
    )
    yield session
    session.stop()


@pytest.fixture(scope="session")
def postgres_server():
    if not find_pg_ctl():
        pytest.skip("PostgreSQL is not installed")
    with run_postgres_server() as server:
        yield server


@pytest.fixture(scope="session")
def postgres(postgres_server):
    psycopg = pytest.importorskip("psycopg")
    with psycopg.connect(postgres_server.get_url(), autocommit=True) as connection:
        yield connection


def _create_sales(connection):
    connection.execute("CREATE TABLE sales (receipt INTEGER, product VARCHAR)")
    rows = [(receipt, product) for receipt, basket in enumerate(SHOP) for product in basket]
    connection.executemany("INSERT INTO sales VALUES (?, ?)", rows)
