"""The command, run as a process."""

import csv
import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import duckdb
import pytest
from click.testing import CliRunner

from raremine_sql import Miner
from raremine_sql.cli import main
from tests.support.helpers import COMMAND, SHOP

SALES = "sales --db shop.duckdb --transaction receipt --item product"
RARE_CSV = 'items,length,support_count,support\n"[""bread""]",1,1,0.25\n'
RARE_CSV += '"[""cake"",""lemon""]",2,1,0.25\n'
RARE_ROWS = [(["bread"], 1), (["cake", "lemon"], 1)]


def format_patterns(stdout):
    """Abbreviate CSV rows to item initials: "cl" is {cake, lemon}, "c>l" a rule, "~" negation."""
    columns = {"items": "", "antecedent": "", "consequent": ">", "negated": "~"}
    patterns = [
        "".join(
            prefix + "".join(item[0] for item in json.loads(row[name]))
            for name, prefix in columns.items()
            if row.get(name, "[]") != "[]"
        )
        for row in csv.DictReader(stdout.splitlines())
    ]
    return " ".join(sorted(patterns))


@pytest.fixture
def raremine(tmp_path, database):
    (tmp_path / "shop.csv").write_text("".join(",".join(basket) + "\n" for basket in SHOP))

    def run_command(command, exit_code=0, stdin=None):
        process = subprocess.run(
            [*COMMAND, *command.split()], cwd=tmp_path, capture_output=True, text=True, input=stdin
        )
        assert process.returncode == exit_code, process.stderr
        assert "Traceback" not in process.stderr
        return process

    return run_command


def test_piped_stdout_contains_only_result_rows(raremine):
    process = raremine("minimal-rare shop.csv --min-support 50%")
    assert process.stdout == RARE_CSV
    assert process.stderr.startswith("2 minimal rare itemsets from 4 transactions")
    assert raremine(f"minimal-rare {SALES} --min-count 2").stdout == RARE_CSV


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("frequent shop.csv --min-count 2 --max-length 2 --bins none", "c co cp l lo lp o op p"),
        ("minimal-rare shop.csv --min-count 1 --include-zero", "bc"),
        ("perfectly-rare shop.csv --min-count 1 --max-count 1.9", "b"),
        (
            "rules shop.csv --min-count 2 --max-count 3 --min-confidence 100% --max-consequent 1",
            "c>o c>p co>p cp>o lo>p",
        ),
        ("frequent sales --db shop.duckdb --columns receipt,product --min-count 4", "p r r"),
        ("rare shop.csv --max-count 2 --containing cake,lemon --excluding orange", "cl clp"),
        ("rare-item shop.csv --min-count 1 --max-count 2 --keep closed", "blop"),
        ("multiple-supports shop.csv --min-count 4 --item-counts cake=2,bread=2", "c co cop cp p"),
        ("multiple-supports shop.csv --min-count 2 --beta 100% --min-length 2", "co cop cp lp op"),
        ("correlated shop.csv --min-bond 75%", "lp op"),
        (
            "sporadic-rules shop.csv --max-count 3 --min-count 2 --imperfect --min-confidence 0.6",
            "o>c op>c",
        ),
        ("minimal-rare-rules shop.csv --min-count 2 --measures phi,zhang", "b>lop cl>op"),
        ("rules shop.csv --top-k 3 --by jaccard --significance 1 --correction none", "c>o l>p o>p"),
        ("frequent shop.csv --min-count 3 --negate", "l lp o op p p~b ~b"),
        (
            "frequent shop.csv --min-count 2 --negate bread,cake --max-negated 1 --max-length 1",
            "c l o p ~b ~c",
        ),
        ("negation-basis shop.csv --min-count 1 --max-length 1", " b c l o p~p"),
    ],
)
@pytest.mark.integration
def test_options_are_passed_to_each_task(raremine, command, expected):
    assert format_patterns(raremine(command).stdout) == expected


def test_existing_item_with_a_comma_is_not_split(raremine, tmp_path):
    (tmp_path / "a.csv").write_text('"a,b",c\na,b,d\na\n')
    process = raremine("frequent a.csv --min-count 1 --containing a,b")
    rows = csv.DictReader(process.stdout.splitlines())
    assert [json.loads(row["items"]) for row in rows] == [["a,b"], ["a,b", "c"]]


def test_profile_prints_statistics_and_suggested_threshold(raremine):
    stdout = raremine(f"profile {SALES}").stdout
    assert stdout.startswith("4 transactions (long layout) with 5 items")
    assert "  minimal-rare --min-count 2: " in stdout


@pytest.mark.integration
def test_rules_of_derives_rules_from_stored_itemsets(raremine):
    raremine(f"minimal-rare {SALES} --min-count 2 --into rare")
    process = raremine("rules-of rare --db shop.duckdb --min-confidence 50%")
    [rule] = csv.DictReader(process.stdout.splitlines())
    assert (rule["antecedent"], rule["consequent"]) == ('["cake"]', '["lemon"]')


def test_source_accepts_stdin_and_multiple_files(raremine, tmp_path):
    shop = (tmp_path / "shop.csv").read_text()
    assert raremine("minimal-rare - --min-count 2", stdin=shop).stdout == RARE_CSV
    assert raremine("count - --items pasta,cake", stdin=shop).stdout == "2\n"
    (tmp_path / "more.csv").write_text(shop)
    assert raremine("count shop.csv more.csv").stdout == raremine("count *.csv").stdout == "8\n"


def test_inspect_prints_layout_and_column_encodings(raremine, tmp_path):
    rows = "".join(f"C{i};{i},5;{'?' if i % 2 else 'red'}\n" for i in range(20))
    (tmp_path / "a.csv").write_text(f"Claims\n\nid;amount;colour\n{rows}")
    stdout = raremine("inspect a.csv --bins amount=5,10 --missing ?").stdout
    for text in (
        "20 transactions in the wide layout, with 4 items.",
        "separator ';'",
        "id      left out",
        "amount  bins [-inf, 5) [5, 10) [10, inf)",
        "'amount=[-inf, 5)', 'colour=red'",
        "--columns overrides this",
    ):
        assert text in stdout


@pytest.mark.integration
def test_count_of_and_expand_query_a_stored_basis(raremine):
    raremine(f"negation-basis {SALES} --min-count 2 --into basis")
    count = "count-of basis --db shop.duckdb --items pasta --negated"
    assert raremine(f"{count} bread").stdout == "3\n"
    assert raremine(f"{count} bread,cake").stdout == "infrequent\n"
    mined = raremine(f"frequent {SALES} --min-count 2 --negate")
    assert raremine("expand basis --db shop.duckdb").stdout == mined.stdout


@pytest.mark.integration
def test_count_and_transactions_match_a_pattern(raremine, database, tmp_path):
    pattern = f"{SALES} --items pasta,lemon --negated bread"
    assert raremine(f"count {pattern}").stdout == "2\n"
    assert raremine(f"transactions {pattern}").stdout == "receipt\n1\n3\n"
    query = raremine(f"transactions {pattern} --sql").stdout
    with duckdb.connect(database) as con:
        assert sorted(con.sql(query).fetchall()) == [(1,), (3,)]
    (tmp_path / "a.csv").write_text("note,size,age\n=1+1,big,-3\nx,small,4\n")
    rows = raremine("transactions a.csv --layout wide --negated size=small").stdout
    assert rows == "note,size,age\n'=1+1,big,-3\n"


def test_json_lines_have_null_for_an_infinite_or_undefined_measure(raremine, tmp_path):
    raremine("rules shop.csv --min-count 2 --measures all --out rules.jsonl")
    text = (tmp_path / "rules.jsonl").read_text()
    rows = [json.loads(line, parse_constant=pytest.fail) for line in text.splitlines()]
    assert {row["odds_ratio"] for row in rows} == {None}


def test_percentage_is_parsed_as_an_exact_decimal(raremine, tmp_path):
    (tmp_path / "a.dat").write_text("1\n" * 11 + "2\n" * 989)
    rows = csv.DictReader(raremine("frequent a.dat --min-support 1.1%").stdout.splitlines())
    assert [json.loads(row["items"]) for row in rows] == [[2], [1]]


def test_into_stores_a_table_and_out_writes_a_file(raremine, tmp_path):
    store = "minimal-rare shop.csv --min-count 2 --into rare --db new.duckdb"
    assert raremine(store).stdout == ""
    assert "Pass --replace" in raremine(store, exit_code=2).stderr
    raremine(f"{store} --replace --out rare.csv")
    assert (tmp_path / "rare.csv").read_text() == RARE_CSV
    with duckdb.connect(tmp_path / "new.duckdb") as con:
        assert con.sql("SELECT items, support_count FROM rare ORDER BY ALL").fetchall() == RARE_ROWS


def test_show_sql_prints_an_executable_script(raremine, database):
    stderr = raremine(f"minimal-rare {SALES} --min-count 2 --show-sql").stderr
    script = stderr[: stderr.rindex(";")]
    with duckdb.connect(database) as con:
        con.execute(script)
        [(table,)] = con.sql("SELECT table_name FROM duckdb_tables() WHERE temporary").fetchall()
        assert sorted(con.sql(f"SELECT items, support_count FROM {table}").fetchall()) == RARE_ROWS


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("frequent shop.csv", "Give --min-count, a number of transactions, or --min-support"),
        ("frequent shop.csv --min-count 5%", "not a number of transactions"),
        ("frequent shop.csv --min-support lots", "not a fraction"),
        ("frequent nothing.csv --min-count 1", "There is no file"),
        ("frequent sails --db shop.duckdb --min-count 1", "Did you mean 'sales'"),
        ("frequent sales --db nothing.duckdb --min-count 1", "There is no database"),
        ("frequent sales --db shop.csv --min-count 1 --into r", "takes a DuckDB database"),
        ("frequent shop.csv --min-count 1 --into r", "--into needs --db"),
        ("frequent shop.csv --min-count 1 --out shop.csv", "exists"),
        (
            "frequent shop.csv --min-count 1 --max-patterns 9 --into r --db new.duckdb",
            "--max-length",
        ),
        (f"frequent {SALES} --min-count 1 --into sales --replace", "did not make it"),
    ],
)
@pytest.mark.integration
def test_invalid_input_exits_with_2_and_writes_nothing(raremine, tmp_path, command, message):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    process = raremine(command, exit_code=2)
    assert message in process.stderr
    assert process.stdout == ""
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_help_lists_commands_and_options(raremine):
    assert "perfectly-rare" in raremine("--help").stdout
    assert "--max-consequent" in raremine("rules --help").stdout


def run_in_terminal(directory, arguments):
    if os.name != "posix":
        pytest.skip("needs a pseudo-terminal")
    master_fd, slave_fd = os.openpty()
    command = [*COMMAND, *arguments.split()]
    with subprocess.Popen(command, cwd=directory, stdout=slave_fd, stderr=slave_fd):
        os.close(slave_fd)
        output = b""
        with suppress(OSError):
            while chunk := os.read(master_fd, 4096):
                output += chunk
    os.close(master_fd)
    return output


def test_terminal_output_has_progress_preview_and_escaped_control_characters(tmp_path):
    (tmp_path / "a.csv").write_text("[bold]x,\x1b]0;title\x07,c,d,e\nc\n")
    output = run_in_terminal(tmp_path, "frequent a.csv --min-count 1")
    for text in ("level 2: 10 counted", "[bold]x", r"\x1b]0;title", "The first 20", "31 frequent"):
        assert text in output.decode()
    assert b"\x1b]0;" not in output


@pytest.mark.parametrize("storage", ["", "--db a.duckdb --into rare"])
@pytest.mark.integration
def test_terminal_preview_of_minimal_rare_starts_with_the_most_surprising(tmp_path, storage):
    lines = [*["tea"] * 50, *["coffee"] * 50, "coffee,tea", *(f"gift{i}" for i in [*range(30)] * 2)]
    (tmp_path / "a.csv").write_text("\n".join(lines))
    arguments = f"minimal-rare a.csv --layout baskets --min-count 5 {storage}"
    output = run_in_terminal(tmp_path, arguments).decode()
    assert output.index("coffee, tea") < output.index("gift")
    for text in ("expected_count", "The first 20 rows by surprise", "31 minimal rare itemsets"):
        assert text in output
    if storage:
        with duckdb.connect(tmp_path / "a.duckdb") as con:
            assert con.table("rare").columns[-1] == "support"


@pytest.mark.integration
def test_stored_results_are_listed_used_published_and_dropped(raremine, tmp_path):
    raremine(f"rules {SALES} --min-count 2 --min-confidence 1 --top-k 1 --into best")
    assert "best,rules,sales,4,1," in raremine("runs --db shop.duckdb").stdout
    assert raremine("matches best --db shop.duckdb").stdout.splitlines() == [
        "receipt,id,antecedent,consequent",
        *(f'{receipt},1,"[""cake""]","[""orange""]"' for receipt in (2, 3)),
    ]
    predicted = raremine(
        "apply best - --db shop.duckdb --layout baskets", stdin="Cake,tea\n"
    ).stdout
    assert predicted.splitlines()[1].startswith("1,1,orange,1.0,")
    raremine("report best --db shop.duckdb --out best.html")
    assert "1 rule in sales" in (tmp_path / "best.html").read_text()
    raremine("publish --db shop.duckdb --out copy.duckdb")
    assert "no run record" in raremine("drop best sales --db shop.duckdb", exit_code=2).stderr
    raremine("drop best --db shop.duckdb")
    assert "no stored result" in raremine("runs --db shop.duckdb").stderr
    [rule] = csv.DictReader(raremine("export best --db copy.duckdb").stdout.splitlines())
    assert (rule["antecedent"], rule["consequent"]) == ('["cake"]', '["orange"]')


@pytest.mark.integration
def test_concurrently_stored_results_are_refreshed(raremine, database):
    commands = [f"minimal-rare {SALES} --min-count 2 --into {name}" for name in ("one", "two")]
    with ThreadPoolExecutor() as pool:
        list(pool.map(raremine, commands))
    with duckdb.connect(database) as con:
        con.execute("INSERT INTO sales VALUES (9, 'tea')")
    process = raremine("refresh --db shop.duckdb")
    changes = [json.loads(line) for line in process.stdout.splitlines()]
    assert [(c["result"], c["items"]) for c in changes] == [("one", ["tea"]), ("two", ["tea"])]
    assert "Refreshed 'one' incrementally: 1 added and 0 removed" in process.stderr


def test_time_zone_option(raremine, tmp_path):
    (tmp_path / "events.csv").write_text("seen,kind\n2024-01-01T18:00:00Z,login\n")
    command = "count events.csv --layout wide --bins seen=hour --items seen.hour=3 --time-zone"
    assert raremine(f"{command} Asia/Tokyo").stdout == "1\n"
    assert "--time-zone takes a name" in raremine(f"{command} Asia/Tokio", exit_code=2).stderr


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ([], {}),
        (["--significance", "none"], {"significance": None}),
        (["--significance", "1%"], {"significance": 0.01}),
    ],
)
def test_significance_is_passed_only_when_given(database, monkeypatch, arguments, expected):
    calls, mine_rules = [], Miner.rules

    def record_call(miner, **options):
        calls.append({name: options[name] for name in options.keys() & {"significance"}})
        return mine_rules(miner, **options)

    monkeypatch.setattr(Miner, "rules", record_call)
    monkeypatch.chdir(database.parent)
    result = CliRunner().invoke(main, ["rules", *SALES.split(), "--top-k", "2", *arguments])
    assert (result.exit_code, calls) == (0, [expected])
