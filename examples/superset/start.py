"""Mines the bundled claims, and shows the results on an Apache Superset dashboard.

The first run installs Superset in a separate virtual environment, which takes a few minutes.
"""

import argparse
import os
import secrets
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import raremine_sql

EXAMPLE_DIRECTORY = Path(__file__).absolute().parent
PACKAGES = "apache-superset==6.1.0 duckdb==2.0.1 duckdb-engine rich cachetools flask-caching==2.3.1"


def publish_results(path):
    con = raremine_sql.connect()
    miner = raremine_sql.Miner(con, EXAMPLE_DIRECTORY.parent / "claims.csv")
    miner.minimal_rare(min_count=10, max_length=2, into="rare_sets")
    miner.rules(
        min_count=10,
        max_support=0.05,
        min_confidence=0.3,
        min_lift=2,
        min_improvement=0.05,
        max_consequent=1,
        into="rare_rules",
    )
    raremine_sql.publish(con, path, replace=True)


def write_dashboard_bundle(path, results_path):
    with ZipFile(path, "w") as bundle:
        for file in (EXAMPLE_DIRECTORY / "dashboard").rglob("*.yaml"):
            text = file.read_text().replace("RESULTS_FILE", results_path.as_posix())
            bundle.writestr(file.relative_to(EXAMPLE_DIRECTORY).as_posix(), text)


def find_superset_python():
    for name in filter(shutil.which, ["python3.12", "python3.11"]):
        if subprocess.run([name, "--version"], capture_output=True).returncode == 0:
            return name
    sys.exit("Superset 6.1 needs Python 3.11 or 3.12. Pass one with --python.")


def main(home, port, python):
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    bin_directory, secret, password = home / "venv" / "bin", home / "secret", home / "password"
    if not (bin_directory / "superset").exists():
        subprocess.run(
            [python or find_superset_python(), "-m", "venv", bin_directory.parent], check=True
        )
        subprocess.run([bin_directory / "pip", "install", "-q", *PACKAGES.split()], check=True)
    for file in (secret, password):
        if not file.exists():
            file.write_text(secrets.token_hex(16))
    environment = os.environ | {
        "SUPERSET_HOME": str(home),
        "SUPERSET_SECRET_KEY": secret.read_text(),
        "SUPERSET_CONFIG_PATH": str(EXAMPLE_DIRECTORY / "superset_config.py"),
    }

    def run_superset(*arguments):
        command = [bin_directory / "superset", *map(str, arguments)]
        subprocess.run(command, env=environment, check=True)

    publish_results(results_path := home / "results.duckdb")
    if not (bundle := home / "dashboard.zip").exists():
        run_superset("db", "upgrade")
        admin = "--username admin --firstname admin --lastname admin --email admin@localhost"
        run_superset("fab", "create-admin", *admin.split(), "--password", password.read_text())
        run_superset("init")
        write_dashboard_bundle(staging_path := home / "staging.zip", results_path)
        run_superset("import-dashboards", "--path", staging_path, "--username", "admin")
        staging_path.rename(bundle)
    print(f"\nOpen http://127.0.0.1:{port}/superset/dashboard/rare-patterns/", flush=True)
    print(f"and sign in as admin, with the password in {password}\n", flush=True)
    run_superset("run", "--host", "127.0.0.1", "--port", port, "--with-threads")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--home", type=Path, default=EXAMPLE_DIRECTORY / ".home", help="Superset's directory"
    )
    parser.add_argument("--port", type=int, default=8088)
    parser.add_argument("--python", help="a Python 3.11 or 3.12 executable for Superset")
    arguments = parser.parse_args()
    main(arguments.home.absolute(), arguments.port, arguments.python)
