"""Parsing of timestamps in text cells."""

import pandas
import pytest

from raremine_sql import Miner
from raremine_sql.backends import render
from tests.support.helpers import fetch_itemsets


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2024-01-05 10:05 PM", "2024-01-05 22:05:00"),
        ("2024/01/05 1:05:07.5 pm", "2024-01-05 13:05:07.5"),
        ("2024-01-05 10:05 AM", "2024-01-05 10:05:00"),
        ("2024-01-05 12:05 AM", "2024-01-05 00:05:00"),
        ("2024-01-05 12:05 PM", "2024-01-05 12:05:00"),
        ("2024-01-05 22:05 PM", "2024-01-05 22:05:00"),
        ("Jan 5, 24", "2024-01-05 00:00:00"),
        ("Jan 5, 99 10:05 PM", "1999-01-05 22:05:00"),
        ("January 5, 24", "2024-01-05 00:00:00"),
        ("5 January 24", "2024-01-05 00:00:00"),
        ("Jan 5, 2024", "2024-01-05 00:00:00"),
    ],
)
def test_parse_timestamp_reads_12_hour_times_and_two_digit_years(con, text, expected):
    timestamp_sql = render("macros/parsing:parse_timestamp", text="$1", day_first=False)
    assert con.execute(f"SELECT ({timestamp_sql})::VARCHAR", [text]).fetchone() == (expected,)


def test_hour_items_distinguish_am_from_pm(con):
    frame = pandas.DataFrame({"at": ["2024-01-05 10:05 AM", "2024-01-05 10:05 PM"]})
    result = Miner(con, frame, bins={"at": ["hour"]}).frequent(min_count=1)
    assert fetch_itemsets(result) == {("at.hour=10",): 1, ("at.hour=22",): 1}
