"""The package and the command follow the interpreter's options and signals."""

import os
import stat
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX file modes and signals")

INTERRUPTED_COMMAND = """
import signal, sys
from raremine_sql.cli import run_command

module, error_kind = sys.argv[1:]

def interrupt(event, arguments):
    if event == "import" and arguments[0] == module:
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt as error:
            raise ImportError if error_kind == "wrapped" else error

sys.addaudithook(interrupt)
sys.argv[1:] = ["frequent", "examples/pharmacy.csv", "--min-count", "15"]
run_command()
"""


@pytest.mark.parametrize("module", ["click", "duckdb"])
@pytest.mark.parametrize("error", ["unwrapped", "wrapped"])
def test_ctrl_c_during_an_import_exits_with_130(module, error):
    command = [sys.executable, "-c", INTERRUPTED_COMMAND, module, error]
    process = subprocess.run(command, capture_output=True, text=True)
    assert (process.returncode, "Traceback" in process.stderr) == (130, False)


def test_compiled_templates_are_written_like_pyc_files(tmp_path):
    def list_cache_modes(dont_write_bytecode):
        code = (
            "from raremine_sql.backends import render; "
            "render('backends/queries:select_all', source=1)"
        )
        variables = {
            "PYTHONPYCACHEPREFIX": str(tmp_path),
            "PYTHONDONTWRITEBYTECODE": dont_write_bytecode,
        }
        command = [sys.executable, "-c", code]
        subprocess.run(command, env=os.environ | variables, umask=0o022, check=True)
        return [stat.S_IMODE(path.stat().st_mode) for path in tmp_path.rglob("*.cache")]

    assert list_cache_modes("1") == []
    assert list_cache_modes("") == [0o644]


@pytest.mark.parametrize("arguments", [["--help"], ["rules", "--help"]])
def test_help_does_not_import_the_library(arguments):
    code = "from raremine_sql.cli import run_command; run_command()"
    command = [sys.executable, "-X", "importtime", "-c", code, *arguments]
    process = subprocess.run(command, capture_output=True, text=True, check=True)
    modules = {line.rpartition(" ")[2] for line in process.stderr.splitlines()}
    assert modules & {"click", "duckdb", "jinja2", "numpy", "rich"} == {"click"}
