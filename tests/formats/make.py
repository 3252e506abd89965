"""Writes a database in the current stored format. Run it once, when a format is released."""

import lzma
from pathlib import Path
from tempfile import TemporaryDirectory

import raremine_sql
from raremine_sql.storage.migrations import FORMAT
from tests.support.helpers import LONG, SHOP

# What measures="all" stood for in format 1.
FORMAT_1_MEASURES = """p_value improvement confidence_lower_bound kulczynski imbalance
    cosine jaccard odds_ratio relative_risk phi chi_squared zhang certainty
    added_value""".split()  # noqa: SIM905
TASK_CALLS = {
    "sets": ("minimal_rare", {"min_count": 2}),
    "rules": ("rules", {"min_count": 2, "negate": ["cake"], "measures": FORMAT_1_MEASURES}),
    "basis": ("negation_basis", {"min_count": 2}),
    "emerging": ("emerging", {"target": 0, "min_count": 1, "min_growth": 2}),
    "model": ("classifier", {"method": "caep"}),
    "outliers": ("outliers", {"min_count": 2}),
}


def mine_result(con, name, **options):
    task, task_options = TASK_CALLS[name]
    return getattr(raremine_sql.Miner(con, "sales", label="y", **LONG), task)(
        **task_options, **options
    )


def extract_fixture(name, path):
    path.write_bytes(lzma.decompress(Path(__file__).with_name(name).read_bytes()))
    return path


if __name__ == "__main__":
    with TemporaryDirectory() as directory:
        path, lines = Path(directory, "shop.duckdb"), ["receipt,product,y"]
        lines += [f"{tid},{item},{tid % 2}" for tid, basket in enumerate(SHOP) for item in basket]
        Path(directory, "first.csv").write_text("\n".join(lines))
        raremine_sql.Watcher(path, directory, table="sales", settle=0).poll()
        with raremine_sql.connect(path) as con:
            for name in TASK_CALLS:
                mine_result(con, name, into=name).refresh()
        Path(__file__).with_name(f"{FORMAT}.duckdb.xz").write_bytes(
            lzma.compress(path.read_bytes())
        )
