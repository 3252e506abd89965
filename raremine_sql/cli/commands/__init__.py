"""The subcommands. Their modules import the library lazily, so that `--help` loads no DuckDB."""

import click

from raremine_sql.cli.commands import classifier, mining, refresh, results, sources
from raremine_sql.cli.declaration import Subcommand
from raremine_sql.version import __version__

_COMMANDS = [
    *mining.TASK_COMMANDS,
    *(
        value
        for module in (classifier, refresh, results, sources)
        for value in vars(module).values()
        if type(value) is Subcommand
    ),
]


@click.group(
    commands=_COMMANDS,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="raremine")
def main() -> None:
    """Find rare itemsets and rare rules in a file, or in a table of DuckDB, PostgreSQL or SQLite.

    \b
    Examples:
      raremine profile baskets.csv
      raremine find-surprises baskets.csv
      raremine minimal-rare baskets.csv --min-support 0.1%
      raremine rules sales --db shop.duckdb --transaction receipt --item product \\
          --min-count 5 --max-count 50 --into rare_rules
    """
