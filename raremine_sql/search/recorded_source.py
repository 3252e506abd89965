"""Reads the source of a result again, or new data with the same options."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

from raremine_sql.backends import Backend, QualifiedName, create_backend
from raremine_sql.errors import InputError
from raremine_sql.run_record import RunLog, RunRecord
from raremine_sql.search.database import TransactionDatabase
from raremine_sql.search.loading import load_database
from raremine_sql.sources import SourceOptions, Transactions
from raremine_sql.sources.files import is_file_source
from raremine_sql.sources.options import FILE_OPTIONS, validate_new_data_options
from raremine_sql.sources.remote.table import RemoteTable
from raremine_sql.storage.group_columns import get_group_columns
from raremine_sql.storage.table_reference import resolve_reference

_LAYOUT_OPTIONS = (
    "transaction",
    "item",
    "item_columns",
    "order",
    "columns",
    "layout",
    "item_separator",
    "bins",
)


@dataclass(frozen=True)
class RecordedSource:
    """The source that the run record of the result `result_name` identifies."""

    con: duckdb.DuckDBPyConnection
    result_name: QualifiedName

    def resolve_table(self, record: RunRecord, purpose: str) -> QualifiedName:
        """Return the full name of the source table. `purpose` starts the message of an error."""
        source = record["source"]
        if not (reference := source.get("table")):
            cause = (
                f"and the run record does not say which {source['name']!r} that is"
                if source["name"]
                else f"which was a {source['kind']}"
            )
            raise InputError(f"{purpose}, {cause}. Pass it again as source=.")
        with create_backend(self.con) as backend:
            catalog = backend.read_catalog()
            table = resolve_reference(catalog, reference, self.result_name.database)
        if not table:
            raise InputError(
                f"{purpose}, {source['name']!r} in the database "
                f"{reference['path'] or reference['database']!r}, which is not attached. "
                "Attach it, or pass the source as source=."
            )
        if not catalog.get_entry(table):
            raise InputError(
                f"{purpose}, which no longer exists: there is no table or view {table}. "
                "If it has moved, pass it as source=."
            )
        return table


def resolve_source(record: RunRecord, source: object, purpose: str) -> object:
    """Replace a RecordedSource with the paths, the remote table or the table in `record`."""
    if not isinstance(source, RecordedSource):
        return source
    if remote := record["source"].get("remote"):
        return RemoteTable(remote["url"], remote["name"])
    return list(map(Path, record["source"]["paths"])) or source.resolve_table(record, purpose)


def load_unchanged_source(
    backend: Backend,
    run_log: RunLog,
    record: RunRecord,
    source: object,
    purpose: str,
    max_patterns: int,
    *,
    supports_groups: bool = False,
) -> tuple[TransactionDatabase, Transactions]:
    """Load the transactions that were mined. `purpose` starts the error if they have changed."""
    if (group_columns := get_group_columns(record)) and not supports_groups:
        raise InputError(
            f"{purpose}, and are not available with group_by={group_columns}. Mine one group alone."
        )
    source_record, source = record["source"], resolve_source(record, source, purpose)
    try:
        options = SourceOptions.from_source_record(source_record)
        database, transactions = load_database(
            backend, run_log, source, options, max_patterns, with_transaction_keys=True
        )
    except InputError as error:
        raise InputError(
            f"{purpose}, which has changed or no longer exists. {error} "
            "If it has moved, pass it as source=."
        ) from error
    fingerprint = transactions.digests.fingerprint
    if (database.n, fingerprint) != (record["n"], source_record["fingerprint"]):
        is_upgraded = record["versions"]["duckdb"] != duckdb.__version__
        cause = " or gets another fingerprint from this DuckDB" if is_upgraded else ""
        raise InputError(
            f"{purpose}, which has changed since the itemsets were mined{cause}. Mine them again."
        )
    return database, transactions


def build_source_options(
    record: RunRecord, source: object, arguments: Mapping[str, Any], is_new: bool
) -> SourceOptions:
    """Return options that encode `source` with the items of `record` instead of inferring them."""
    source_record, overrides = record["source"], validate_new_data_options(arguments)
    options = source_record["options"] | {"label": None, "stratify": None}
    recorded = SourceOptions.from_record(source_record["options"])
    role_names = [*filter(None, [recorded.label]), *recorded.attribute_names]
    if source_record["layout"] in ("wide", "onehot"):
        options |= {name: source_record[name] for name in ("columns", "bins", "layout", "known_by")}
    elif role_names or options["columns"]:
        if len(source_record["columns"]) > 1:
            # Padded baskets, for which new data may have more columns.
            options |= {"known_by": role_names}
        else:
            options |= {"item": source_record["columns"][0], "columns": None}
    if is_new:
        options |= dict.fromkeys([*FILE_OPTIONS, "time", "window", "weight"])
    else:
        options |= {"recorded_source": source_record}
    is_baskets = isinstance(source, list | tuple) and not is_file_source(source)
    if is_baskets or overrides.keys() & {"transaction", "item", "layout"}:
        options |= dict.fromkeys(_LAYOUT_OPTIONS)
    options |= overrides
    if options.get("with_steps") and not (options["transaction"] or options["layout"]):
        options["layout"] = "sequences"
    return SourceOptions.from_record(options)
