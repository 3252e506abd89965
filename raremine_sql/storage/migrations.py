"""Reads the run records of earlier stored formats as records of the current one."""

from pathlib import Path

from raremine_sql.backends.catalog import Catalog, CatalogEntry
from raremine_sql.backends.identifiers import QualifiedName, parse_qualified_name
from raremine_sql.result_kinds import RULES
from raremine_sql.run_record import RunRecord
from raremine_sql.storage.table_reference import TableReference, build_reference

# The version of what is stored: the tables' columns, the views and the run record.
FORMAT = 2


def infer_result_kind(task: str) -> str:
    """Format 1 records only the task."""
    if task in ("rules", "rules_of", "sporadic_rules", "minimal_rare_rules"):
        return "rules"
    kinds_by_task = {"negation_basis": "basis", "classifier": "model"}
    return task if task in ("emerging", "outliers") else kinds_by_task.get(task, "itemsets")


def migrate_record(catalog: Catalog, name: QualifiedName, record: RunRecord) -> RunRecord:
    """Return `record`, which belongs to the result `name`, in the current format."""
    if record["format"] == 1:
        source = record["source"]
        if source["name"] and not source["paths"]:
            source = source | {"table": _infer_source_table(catalog, name, source["name"])}
        options = record["options"]
        if record["kind"] == RULES.name and "top_k" in options:
            # Format 1 omits the option if there was no test, but `top_k` now implies one.
            options = options | {"significance": options.get("significance")}
        record = record | {"format": 2, "source": source, "options": options}
    return record


def is_format_1_copy(record: RunRecord, dependents: list[CatalogEntry]) -> bool:
    """Format 1 does not record that a result was published. A copy is recognized by views that
    another run created or, after a refresh, by missing state tables.
    """
    if any(entry.name.table.endswith("_refresh_seen") for entry in dependents):
        return False
    if "refresh" in record:
        return "state" in record
    return not any(record["id"] in entry.comment for entry in dependents)


def _infer_source_table(
    catalog: Catalog, result: QualifiedName, source_name: str
) -> TableReference | None:
    """Format 1 has only the name as it was typed. Unless that names another database, it means a
    table in the result's database. Return None if it is ambiguous.
    """
    *qualifiers, table = parse_qualified_name(source_name)
    database_aliases = {result.database, Path(catalog.database_paths[result.database] or "").stem}

    def build_name(schema: str) -> QualifiedName:
        return QualifiedName(result.database, schema, table)

    match qualifiers:
        case []:
            schemas = {
                entry.name.schema
                for entry in catalog
                if entry == catalog.get_entry(build_name(entry.name.schema))
            }
            if len(schemas) > 1 and not (result.schema == "main" and "main" in schemas):
                return None
            name = build_name(schemas.pop() if len(schemas) == 1 else result.schema)
        case [schema] if catalog.get_entry(build_name(schema)):
            name = build_name(schema)
        case [database, *schema_part] if database in database_aliases:
            name = build_name(*schema_part or ["main"])
        case _:
            entry = catalog.find_table(source_name)
            if not entry or entry.name.database.lower() != qualifiers[0].lower():
                return None
            name = entry.name
    return build_reference(catalog, name, result.database)
