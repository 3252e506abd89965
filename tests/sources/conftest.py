"""Fixtures that write an input file and count its items."""

import pytest

from raremine_sql import Miner
from tests.support.helpers import fetch_itemsets


@pytest.fixture
def write_file(tmp_path):
    def write_content(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_content


@pytest.fixture
def count_items(con):
    def count_source_items(source, **options):
        """Return n, and the count of each item."""
        result = Miner(con, source, **options).frequent(min_count=1, max_length=1)
        return result.run["n"], {item: count for (item,), count in fetch_itemsets(result).items()}

    return count_source_items
