import logging

import pytest


@pytest.fixture
def strategy_log(caplog):
    """Captures the strategy that the search logs for each level."""
    caplog.set_level(logging.DEBUG, "raremine_sql.search")
    return caplog
