"""Runs the examples in the docs and in examples/, and checks the links between pages."""

import doctest
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    """A temporary directory with a copy of examples/."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples", ignore=shutil.ignore_patterns(".*"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")


def find_code_blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def collect_code_by_page(language):
    """Return one test parameter per page, with all of its code in `language`."""
    return [
        pytest.param("\n".join(blocks), id=page.name)
        for page in PAGES
        if (blocks := find_code_blocks(page, language))
    ]


def read_prose(page):
    return re.sub("```.*?```", "", page.read_text(), flags=re.DOTALL)


def list_anchors(page):
    """Return the anchors that GitHub generates for the headings of `page`."""
    headings = re.findall("^#+ (.*)", read_prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def run_shell_examples(code):
    examples = re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:[^$\n].*\n)*)", code, re.MULTILINE)
    assert examples
    for command, expected in examples:
        process = subprocess.run(command, shell=True, capture_output=True, text=True)
        assert (process.returncode, process.stdout) == (0, expected), process.stderr


def run_script(name, *arguments):
    command = [sys.executable, f"examples/{name}", *arguments]
    return subprocess.check_output(command, encoding="utf-8")


@pytest.mark.parametrize("code", collect_code_by_page("pycon"))
@pytest.mark.integration
def test_python_examples(code):
    examples = doctest.DocTestParser().get_doctest(code, {}, "page", None, 0)
    results = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert results.attempted
    assert not results.failed


@pytest.mark.parametrize("code", collect_code_by_page("console"))
@pytest.mark.integration
def test_shell_examples(code):
    run_shell_examples(code)


def test_cookbook_queries_in_the_duckdb_shell():
    """Each query is followed by its expected rows, as comments."""
    page = ROOT / "docs" / "sql.md"
    run_shell_examples(*find_code_blocks(page, "console"))
    queries = find_code_blocks(page, "sql")
    assert queries
    command = ["duckdb", "-readonly", "-list", "-noheader", "-separator", " | ", "pharmacy.duckdb"]
    for query in queries:
        stdout = subprocess.check_output(command, input=query, encoding="utf-8")
        assert stdout.splitlines() == re.findall("^-- (.*)", query, re.MULTILINE) != []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_and_anchors_resolve(page):
    broken_links = []
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", read_prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in list_anchors(target)):
            broken_links.append(link)
    assert broken_links == []


def test_pharmacy_csv_matches_its_generator():
    run_script("make_pharmacy.py", "actual.csv")
    assert Path("actual.csv").read_text() == Path("examples/pharmacy.csv").read_text()


def test_claims_csv_files_match_their_generator():
    run_script("make_claims.py", ".")
    for name in ("claims.csv", "new_claims.csv"):
        assert Path(name).read_text() == Path("examples", name).read_text()


def test_claims_example_scores_and_explains_new_claims():
    stdout = run_script("claims.py")
    assert "['channel=web', 'garage=Harbour', 'kind=theft']" in stdout.split("main reasons:")[1]
    assert float(re.search(r"AUC ([\d.]+),", stdout)[1]) > 0.9


def test_pharmacy_example_finds_the_planted_patterns():
    stdout = run_script("pharmacy.py")
    assert "[aspirin, warfarin]" in stdout
    assert "[glucose meter, lancets, test strips]" in stdout


def test_absence_example_finds_the_rule_only_with_negation():
    stdout = run_script("absence.py")
    assert "Rules without negation: 0" in stdout
    assert re.findall(r"\[(\w*)\]", stdout.split("─┤")[-1]) == ["steroid", "protector", "ulcer"]


@pytest.mark.integration
def test_intrusion_example_flags_only_the_start_of_the_attack():
    [alarm] = run_script("intrusion.py").splitlines()
    assert alarm.startswith("minute 28: origin=outside, outcome=refused, service=ssh went from")
