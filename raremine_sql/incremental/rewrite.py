"""Replaces the rows of a stored result, keeping pattern ids and the columns that the user added."""

from raremine_sql.backends import Backend, QualifiedName, TempTable, render
from raremine_sql.errors import InputError
from raremine_sql.result_kinds import (
    BASIS,
    OUTLIER_COLUMNS,
    OUTLIERS,
    get_result_kind,
    has_ranked_ids,
)
from raremine_sql.run_record import RunRecord
from raremine_sql.sources.transactions import deduplicate_key_names
from raremine_sql.storage.result_definition import TableRewrite


def plan_rewrite(
    backend: Backend,
    name: QualifiedName,
    record: RunRecord,
    rows: TempTable,
    pattern_columns: list[str],
) -> tuple[TableRewrite, int | None]:
    """Return the statements that give the table `name` these `rows`, and the highest id that it
    has ever had. That is None where ids are ranks.
    """
    old_types = backend.get_column_types(render("backends/queries:select_all", source=name))
    new_types = backend.get_column_types(rows.query)
    changed_columns = {
        column: new_type
        for column, new_type in new_types.items()
        if old_types.get(column, new_type) != new_type
    }
    kind, is_ranked = get_result_kind(record), has_ranked_ids(record)
    last_id = None
    if "id" in new_types and not is_ranked:
        last_id = _fetch_last_id(backend, name, record.get("last_id", record["rows"]))
    # The identifier columns of outliers follow the source, and are not the user's.
    identifiers = deduplicate_key_names(record["source"]["known_by"], [*OUTLIER_COLUMNS, "row"])
    extra_columns = old_types.keys() - new_types
    obsolete_columns = extra_columns & {*identifiers} if kind is OUTLIERS else set()
    user_columns = {}
    if added_columns := extra_columns - obsolete_columns:
        defaults = backend.execute_template(
            "incremental/rewrite/queries:list_column_defaults", name=name
        )
        user_columns = {column: default for column, default in defaults if column in added_columns}
    if last_id is not None or user_columns:
        if kind is BASIS:
            key_columns = ["items"]
        elif kind is OUTLIERS:
            # A row number is not a key, since it changes when earlier rows are deleted.
            keys = deduplicate_key_names(record["source"]["transaction"], OUTLIER_COLUMNS)
            key_columns = keys or identifiers
        else:
            key_columns = [column for column in new_types if column in ("class", *pattern_columns)]
        if not (key_columns and {*key_columns} <= old_types.keys() & new_types):
            raise InputError(
                f"A refresh would lose the columns {[*user_columns]} of {name.table!r}, as no key "
                "identifies its rows. Move them to a table of your own."
            )
        query = render(
            "incremental/rewrite/merge_rows",
            name=name,
            rows=rows,
            key_columns=key_columns,
            as_text=bool(changed_columns.keys() & key_columns),
            last_id=last_id,
            user_columns=user_columns,
        )
        rows = backend.materialize_query("result", query)
    sql = render(
        "incremental/rewrite/replace_rows",
        name=name,
        rows=rows,
        missing_columns={
            column: new_types[column] for column in new_types if column not in old_types
        },
        changed_columns=changed_columns,
        obsolete_columns=obsolete_columns,
        is_ranked=is_ranked,
    )
    last_id = None if last_id is None else _fetch_last_id(backend, rows, last_id)
    return TableRewrite(sql, rows.row_count), last_id


def _fetch_last_id(backend: Backend, table: QualifiedName | TempTable, last_id: int) -> int:
    return int(
        backend.fetch_value("incremental/rewrite/queries:get_last_id", table=table, last_id=last_id)
    )
