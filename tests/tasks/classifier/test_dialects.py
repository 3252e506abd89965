"""One table of cells that databases parse differently, scored by `to_sql` on each of them.

Each case fits a model on one column. The models are merged, with a distinct weight for every
condition, so that one query for each group shows any cell that a dialect reads differently.
"""

import csv
import sqlite3
import unicodedata
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow
import pytest

import raremine_sql
from raremine_sql import InputError, Miner
from raremine_sql.tasks.scoring.scorecard import Pattern
from raremine_sql.tasks.scoring.scorer import open_scorer
from raremine_sql.tasks.scoring.unicode import fold_text

DIALECTS = [
    "duckdb",
    "postgres",
    "sqlite",
    pytest.param("spark", marks=pytest.mark.xdist_group("spark")),
]
# Where a dialect's name for a type differs from DuckDB's. Spark's TIME is disabled by default.
TYPE_NAMES = {
    "duckdb": {},
    "postgres": {"DOUBLE": "FLOAT8", "FLOAT": "FLOAT4", "DOUBLE[]": "FLOAT8[]"},
    "sqlite": {"VARCHAR": "TEXT COLLATE NOCASE"},
    "spark": {
        "VARCHAR": "STRING",
        "TIME": "STRING",
        "TIMESTAMP": "TIMESTAMP_NTZ",
        "TIMESTAMPTZ": "TIMESTAMP",
        "VARCHAR[]": "ARRAY<STRING>",
        "DOUBLE[]": "ARRAY<DOUBLE>",
    },
}
SESSION_TIME_ZONE = "America/St_Johns"


@dataclass(frozen=True)
class Case:
    """A model is fitted on `training`, in a CSV file unless `training_type` is given."""

    training: list
    cells: list
    sql_type: str = "VARCHAR"
    training_type: str | None = None
    options: dict = field(default_factory=dict)


def create_typed_case(sql_type, training, cells=(), **options):
    return Case(training, [*training, *cells], sql_type, sql_type, options)


def decompose_text(text):
    return unicodedata.normalize("NFD", text)


CALENDAR_BINS = {"bins": {"x": ["year", "quarter", "month", "day", "weekday", "hour"]}}
TIMESTAMPS = [datetime(2023, 11, 1) + timedelta(hours=173 * i) for i in range(48)]
INSTANTS = [timestamp.replace(tzinfo=UTC) for timestamp in TIMESTAMPS]
TRANSITIONS = [
    datetime(2024, *day, 1, tzinfo=UTC) + timedelta(seconds=seconds)
    for day in [(3, 31), (10, 27)]
    for seconds in (-1, 0)
]
WORDS = ["école", "οδος", "straße", "istanbul", "a b", "việt", "한국", "yes", "it's \\ ${x}", "å"]
WORD_CELLS = [
    *WORDS,
    *map(str.upper, WORDS),
    *map(decompose_text, WORDS),
    *(
        decompose_text("ÉCOLE"),
        "ecole",
        "İSTANBUL",
        "\uff41 \uff22",
        "a \t b",
        "a\u00a0b",
        "ab",
        "STRAẞE",
    ),
    *("\técole\r\n", "\u200bécole\u3000", " yes ", "true", "vie\u0302\u0323t", "vi\u00ea\u0323t"),
    *("\u212b", "e\u0301\u0301cole", "", " "),
]
NUMBERS = [-1500, -5, 0.5, 1.5, 5, 12, 1000, 1234.5, 2e6]
NUMBER_CELLS = [
    *("5", "+5", "-5", "\u22125", "5.0", ".5", "5.", "5e0", "1E3", "1e+3", "15e-1", "005", " 5 "),
    *("\t5\n", "\u00a05", "1,234.5", "1 234.5", "1'000", "12,34,567", "$5", "-$5", "$ -5", "5 %"),
    *("5€", "¥5", "1_000", "1__0", "1e400", "-1e400", "1e-400", "1e99999999999", "9" * 400),
    *("inf", "-Infinity", "NaN", "nan", "?", "", "five", "5d", "5f", "0x10", "5 apples", "1.2.3"),
    *("1e", "--5", "$$5", "5%%", "1  000", "1 0 000", "1234 567", "\u0665", "2024-01-05", "."),
]
COMMA_CELLS = [
    *("0,5", "1,5", ",5", "5,", "-5", "1.234,5", "1.000", "1\u202f234,5", "1\u2019000", "12 €"),
    *("€ 12", "1,5e3", "1.5", "1.2345", "1,2,3", "1,5.000", "inf", "NaN", "-", "", "1,5 kg"),
]
ISO_CELLS = [
    *("2024-01-05", "2024-1-5", "2024/01/05", "2024.01.05", "2024-01/05", "20240105", "2024"),
    *("2024-02-29", "2023-02-29", "1900-02-29", "2000-02-29", "2024-02-30", "2024-04-31"),
    *("2024-13-01", "2024-00-10", "2024-01-00", "0001-01-01", "1500-03-01", "9999-12-31"),
    *("2024-01-05T10:05", "2024-01-05 1:5:7", "2024-01-05T23:59:59.9999999", "2024-01-31 24:00"),
    *(
        "2024-01-05 25:00",
        "2024-01-05 10:60",
        "2024-01-05 23:59:60",
        "2024-01-05T10",
        "2024-Jan-05",
    ),
    *("2024-01-05T00:30:00+02:00", "2024-01-05 23:30:00-0530", "2024-01-05 23:30 +02"),
    *("2024-12-31T23:30:00Z", "2024-12-31T23:30Z", "20224-01-05", "2024-01-05 10:+60"),
    *(
        "2024-06-05T23:30:00.5+01:00",
        "2024-01-05 23:30:00 UTC",
        "2024-01-05 10:05:07x",
        "2024-01-05 x",
    ),
    *("2024-01-05 10:05 PM", "2024-01-05T1:05:07.5 pm", "2024-01-05 12:05 AM"),
    *("2024-01-05 12:05:00 PM", "2024-01-05 13:05 PM", "2024-01-05 0:05 PM", "2024-01-05 10:05PM"),
    *(" 2024-01-05 ", "now", "today", "10:30", "2460000.5", "?", ""),
]
DAY_FIRST_CELLS = [
    *("31/01/2024", "5/1/24", "5.1.2024", "05-01-2024", "5/1/69", "31/02/2024", "31/13/2024"),
    *("31/01/2024 23:05", "31/01/2024 1:05:07", "31/01/2024 12:05 am", "31/01/2024 1:05 PM"),
    *("31/01/2024 13:05 pm", "31/01/2024 24:00", "31/01/2024 1:05pm", "31/01/2024 1:05:07.5"),
    *("31 Jan 2024", "31-JAN-24", "5 March 2024", "Jan 31, 2024", "March 5 2024", "Sept 5 2024"),
    *("Jan 5, 24", "March 5 24", "5 March 24", "Jan 5, 69", "Jan 5, 24 10:05 PM"),
]
FEW_TIMESTAMPS = ["2024-01-05T10:30:00", "2024-01-06T00:00:00", "2024-01-07T00:00:00.25"]
BOOLEAN_CELLS = [
    "true",
    "TRUE",
    " t",
    "\tYes\n",
    "y",
    "1",
    "1.0",
    "1.0000",
    "1,0",
    "0",
    "no",
    "2",
    "10",
    "?",
    "",
]

FILE_CASES = {
    "folded_text": Case(WORDS, WORD_CELLS),
    "text_as_boolean": Case(["yes", "no", "maybe"], [True, False], "BOOLEAN"),
    "numbers_as_text": Case(NUMBERS, NUMBER_CELLS),
    "decimal_commas": Case([str(n).replace(".", ",") for n in NUMBERS], COMMA_CELLS),
    "numbers_as_doubles": Case(NUMBERS, [*NUMBERS, 1.4999999999999998, 1e300], "DOUBLE"),
    "booleans_as_text": Case(["true", "false"], BOOLEAN_CELLS, options={"layout": "wide"}),
    "onehot": Case([0, 1], [True, False], "BOOLEAN"),
    "dates_as_text": Case(TIMESTAMPS, ISO_CELLS + DAY_FIRST_CELLS, options=CALENDAR_BINS),
    "month_first": Case(
        [f"{t:%m/%d/%Y}" for t in TIMESTAMPS], ["01/31/2024", "2/1/24", "02/30/2024", "5 Jan 2024"]
    ),
    "few_timestamps": Case(
        FEW_TIMESTAMPS, [*FEW_TIMESTAMPS, "2024-01-05 10:30", "2024-01-06", "2024-01-07"]
    ),
    "few_typed_timestamps": Case(
        FEW_TIMESTAMPS, list(map(datetime.fromisoformat, FEW_TIMESTAMPS)), "TIMESTAMP"
    ),
    "times_as_text": Case(
        [f"{hour}:30" for hour in range(25)],
        [
            "0:00",
            "09:30",
            "9:30:15.5",
            "23:59:59+02",
            "24:00",
            "25:00",
            "9:60",
            "9:30 PM",
            "9",
            "?",
        ],
    ),
    "offsets_in_named_zone": Case(
        INSTANTS, [*ISO_CELLS, *map(str, TRANSITIONS)], options={"time_zone": "Europe/Berlin"}
    ),
}
TABLE_CASES = {
    "exact_text": create_typed_case("VARCHAR", WORDS, WORD_CELLS),
    "doubles": create_typed_case("DOUBLE", NUMBERS, [float("nan"), float("inf"), -0.0]),
    "infinity": create_typed_case("DOUBLE", [1.0, float("inf")], [-float("inf")]),
    "floats": create_typed_case("FLOAT", [0.1, 0.7, 2.3], bins=None),
    "doubles_as_text": Case(NUMBERS, NUMBER_CELLS, "VARCHAR", "DOUBLE"),
    "doubles_as_floats": Case([0.1, 0.7, 2.3], [0.1, 0.7, 2.3], "FLOAT", "DOUBLE", {"bins": None}),
    "booleans": create_typed_case("BOOLEAN", [True, False], layout="wide"),
    "dates": create_typed_case("DATE", [t.date() for t in TIMESTAMPS], [date(1900, 1, 1)]),
    "timestamps": create_typed_case("TIMESTAMP", TIMESTAMPS, **CALENDAR_BINS),
    "few_timestamps": create_typed_case("TIMESTAMP", TIMESTAMPS[:3]),
    "times": create_typed_case("TIME", [time(hour, 30) for hour in range(24)]),
    "few_times": create_typed_case("TIME", [time(0), time(9, 30), time(9, 30, 0, 500000)]),
    "instants": create_typed_case("TIMESTAMPTZ", INSTANTS, TRANSITIONS, time_zone="Europe/Berlin"),
    "few_instants": create_typed_case("TIMESTAMPTZ", INSTANTS[:3], time_zone="+05:30"),
}
GROUPS = {
    "file": FILE_CASES,
    "table": TABLE_CASES,
    "missing": {
        "text": Case(
            ["a", "é", "na"],
            ["A", "É", "NA", " NA", "Na"],
            options={"missing": ["NA", "-9", "5.0"]},
        ),
        "doubles": Case(NUMBERS, [-9.0, 5.0, 12.0], "DOUBLE"),
        "integers": Case(NUMBERS, [-9, 5, 12], "INTEGER"),
    },
    "text_lists": {
        "items": create_typed_case(
            "VARCHAR[]", [["école"], ["b"], ["c"]], [["ÉCOLE", "B"], []], case="fold"
        )
    },
    "double_lists": {"items": create_typed_case("DOUBLE[]", [[1.0], [2.5], [1e20]], [[2.5, 1.0]])},
}


def create_table(database, dialect, name, columns):
    """`columns` maps each name to its DuckDB type and its cells."""
    types = {name: TYPE_NAMES[dialect].get(kind, kind) for name, (kind, _) in columns.items()}
    rows = list(zip(*(cells for _, cells in columns.values()), strict=True))
    if dialect == "spark":
        arrays = {
            name: [cell and str(cell) for cell in cells] if kind == "TIME" else cells
            for name, (kind, cells) in columns.items()
        }
        casts = [f"CAST({name} AS {kind}) AS {name}" for name, kind in types.items()]
        frame = database.createDataFrame(pyarrow.table(arrays))
        frame.selectExpr(*casts).coalesce(1).createOrReplaceTempView(name)
        return
    if dialect == "sqlite":
        rows = [[c.isoformat() if isinstance(c, date | time) else c for c in row] for row in rows]
    database.execute(f"DROP TABLE IF EXISTS {name}")
    database.execute(f"CREATE TABLE {name} ({', '.join(map(' '.join, types.items()))})")
    placeholders = ", ".join(["%s" if dialect == "postgres" else "?"] * len(types))
    cursor = database.cursor() if dialect == "postgres" else database
    cursor.executemany(f"INSERT INTO {name} VALUES ({placeholders})", rows)


def fetch_rows(database, dialect, query):
    if dialect == "spark":
        return [tuple(row) for row in database.sql(query).collect()]
    return database.execute(query).fetchall()


@pytest.fixture(params=DIALECTS)
def dialect(request):
    return request.param


@pytest.fixture
def session(dialect, request):
    """A session of `dialect` whose settings differ from those in training."""
    if dialect == "spark":
        spark = request.getfixturevalue("spark")
        settings = {
            "spark.sql.session.timeZone": SESSION_TIME_ZONE,
            "spark.sql.ansi.enabled": "true",
        }
        previous = {name: spark.conf.get(name) for name in settings}
        for name, value in settings.items():
            spark.conf.set(name, value)
        yield spark
        for view in ("cells", "sales"):
            spark.catalog.dropTempView(view)
        for name, value in previous.items():
            spark.conf.set(name, value)
    elif dialect == "postgres":
        postgres = request.getfixturevalue("postgres")
        postgres.execute(f"SET TimeZone = '{SESSION_TIME_ZONE}'")
        yield postgres
        postgres.execute("RESET ALL")
    elif dialect == "sqlite":
        with closing(sqlite3.connect(":memory:")) as database:
            yield database
    else:
        with raremine_sql.connect() as database:
            database.execute(f"SET TimeZone = '{SESSION_TIME_ZONE}'")
            yield database


def fit_scorecard(con, case):
    """With min_growth=1 every item emerges in one class, so each gets a condition."""
    cells = case.training * 2
    labels = [index % len(case.training) % 2 for index in range(len(cells))]
    with TemporaryDirectory() as directory:
        if case.training_type:
            source = "training"
            columns = {"x": (case.training_type, cells), "y": ("INTEGER", labels)}
            create_table(con, "duckdb", source, columns)
        else:
            source = Path(directory, "training.csv")
            with source.open("w", newline="", encoding="utf-8") as file:
                csv.writer(file).writerows([("x", "y"), *zip(cells, labels, strict=True)])
        miner = Miner(con, source, columns=["x"], label="y", **case.options)
        options = {"min_support": 0.001, "min_growth": 1, "max_length": 1}
        return miner.classifier(method="caep", **options).scorecard


@cache
def prepare_group(group):
    """Return the merged scorecard, the columns of the new rows, and the expected margins."""
    cases, conditions, scorecards = GROUPS[group], [], []
    row_count = max(len(case.cells) for case in cases.values()) + 1
    columns = {"id": ("INTEGER", list(range(row_count)))}
    with raremine_sql.connect(config={"threads": 1}) as con:
        for name, case in cases.items():
            scorecards.append(scorecard := fit_scorecard(con, case))
            assert scorecard.conditions, name
            conditions += [
                replace(c, field=replace(c.field, column=name)) for c in scorecard.conditions
            ]
            columns[name] = case.sql_type, list(islice(cycle([*case.cells, None]), row_count))
        patterns = [Pattern((c,), (), (i + 1) ** 2 / 1024) for i, c in enumerate(conditions)]
        scorecard = replace(scorecards[0], patterns=patterns, intercepts=[0.0], domains=[])
        if scorecard.schema.item:
            scorecard = replace(
                scorecard,
                schema=replace(scorecard.schema, item=replace(scorecard.schema.item, name="items")),
            )
        create_table(con, "duckdb", "cells", columns)
        with open_scorer(con, scorecard, "cells", {}) as scorer:
            margins = list(scorer.compute_margins()[:, 0])
            pattern_ids = scorer.explain_scores().select("id").fetchall()
    matched = {conditions[index - 1].field.column for (index,) in pattern_ids if index}
    assert matched == set(cases)
    return scorecard, columns, margins


@pytest.mark.parametrize("group", GROUPS)
@pytest.mark.integration
def test_margins_equal_those_of_the_model(group, dialect, session):
    scorecard, columns, expected = prepare_group(group)
    if dialect == "sqlite" and scorecard.schema.item:
        with pytest.raises(InputError, match=r"several items.*a row for each item"):
            scorecard.to_sql("cells", dialect)
        return
    create_table(session, dialect, "cells", columns)
    query = f"SELECT id, score_margin FROM ({scorecard.to_sql('cells', dialect)}) AS scores"
    actual = [margin for _, margin in sorted(fetch_rows(session, dialect, query))]
    assert actual == expected


def test_long_rows_of_a_file_are_grouped_by_normalized_keys(con, dialect, session, tmp_path):
    lines = [
        f"{key},{item},{key % 2}" for key in range(20) for item in ("tea", ["é", "b"][key % 2])
    ]
    (path := tmp_path / "sales.csv").write_text("\n".join(["id,item,y", *lines]), encoding="utf-8")
    model = Miner(con, path, transaction="id", item="item", label="y").classifier(target=0)
    keys, items = (
        ["a", " a\t", "b", "c", " ", None],
        ["TEA", "É", "b", decompose_text("é"), "é", "é"],
    )
    for database, name in ((con, "duckdb"), (session, dialect)):
        create_table(database, name, "sales", {"id": ("VARCHAR", keys), "item": ("VARCHAR", items)})
    expected = sorted(model.scores("sales").select("id, score_margin, flagged").fetchall())
    assert [(key, flagged) for key, _, flagged in expected] == [("a", 1), ("b", 0), ("c", 1)]
    rows = fetch_rows(session, dialect, model.to_sql("sales", dialect))
    assert sorted((key, margin, flagged) for key, margin, _, flagged, _ in rows) == expected


@pytest.mark.parametrize(
    ("column", "message"),
    [
        ("to_days(range % 2 * 40)", "INTERVAL column 'x'.*Cast the column to VARCHAR"),
        ("['10:00:00+02', '11:00:00+03'][range % 2 + 1]::TIMETZ", "TIME WITH TIME ZONE column 'x'"),
    ],
)
def test_type_with_no_portable_text_raises_input_error(con, column, message):
    source = con.sql(f"SELECT {column} AS x, range % 2 AS y FROM range(20)")
    model = Miner(con, source, label="y").classifier()
    for dialect in ("postgres", "sqlite", "spark"):
        with pytest.raises(InputError, match=message):
            model.to_sql("cells", dialect)


def test_zone_name_that_cannot_be_converted_aborts_the_query(con):
    case = FILE_CASES["offsets_in_named_zone"]
    query = fit_scorecard(con, case).to_sql("cells", "sqlite")
    with closing(sqlite3.connect(":memory:")) as database:
        create_table(
            database, "sqlite", "cells", {"x": ("VARCHAR", ["2024-01-05 10:00:00 Asia/Tokyo"])}
        )
        with pytest.raises(sqlite3.OperationalError, match=r"with a UTC offset.*Asia/Tokyo"):
            database.execute(query).fetchall()


def test_python_folds_text_as_duckdb_does(con):
    rows = con.sql(
        "SELECT chr(range::INTEGER) AS c, lower(c) FROM range(128, 55296) WHERE lower(c) <> c"
    ).fetchall()
    assert [fold_text(character) for character, _ in rows] == [lower for _, lower in rows]
