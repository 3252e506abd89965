"""Registers each task as a table function.

DuckDB calls Python while it binds the caller's query, when the caller's connection is busy. So a
second connection mines, into an in-memory database. Python returns a query that reads that result
after checking that the caller sees the same rows that were mined.
"""

import json
from threading import Lock
from typing import Any, NamedTuple
from weakref import ref

import duckdb

from raremine_sql.api.miner import Miner
from raremine_sql.api.result import Result
from raremine_sql.backends import Backend, QualifiedName, create_backend, render
from raremine_sql.backends.duckdb.perfect_hash import disposable_connections
from raremine_sql.backends.identifiers import parse_qualified_name, quote_identifier
from raremine_sql.errors import InputError
from raremine_sql.result_kinds import BASIS, OUTLIERS
from raremine_sql.sources.options import FILE_OPTIONS
from raremine_sql.sources.relation import SourceRelation
from raremine_sql.storage.shared_macros import create_shared_macros
from raremine_sql.tasks.options import Option, SourceKeywords, get_options
from raremine_sql.tasks.registry import SOURCE_TASKS, TASKS
from raremine_sql.tasks.task import Task
from raremine_sql.validation import ensure_list

# DuckDB binds a relation again at each use, so the latest results are cached.
_CACHE_SIZE = 8
_COMMITTED_HINT = (
    "From SQL, only committed tables and views that are not TEMP can be mined. "
    "Commit, or mine with Miner in Python, which sees your uncommitted rows."
)


def register(con: duckdb.DuckDBPyConnection) -> None:
    """Add a table function for each task to `con`, as in `raremine_minimal_rare('sales', ...)`,
    and the macros that stored results have.
    """
    with create_backend(con, "register") as backend:
        names = [f"raremine_{task.name}" for task in SOURCE_TASKS]
        conflicts = backend.execute_template(
            "api/table_functions/queries:find_user_macros", names=names
        )
        if conflicts:
            raise InputError(f"The TEMP macro {conflicts[0][0]!r} exists. Drop or rename it first.")
        function, text_type = f"raremine_{backend.id}", duckdb.sqltypes.VARCHAR
        con.create_function(function, _CallHandler(con).render_query, [text_type], text_type)
        tasks = {task.name: [*_get_sql_options(task)] for task in SOURCE_TASKS}
        backend.execute_template(
            "api/table_functions/create_macros", function=function, tasks=tasks
        )
        create_shared_macros(backend, QualifiedName("temp", "main", function))


def _get_sql_options(task: Task) -> dict[str, Option]:
    """A table function neither stores a result nor reads a file."""
    excluded = ("into", "replace", *FILE_OPTIONS)
    options = get_options(SourceKeywords) | task.options
    return {name: option for name, option in options.items() if name not in excluded}


class _CallHandler:
    def __init__(self, con: duckdb.DuckDBPyConnection) -> None:
        # The database references this object, so a strong reference would keep its file open.
        self._con = ref(con)
        self._lock = Lock()
        # Maps a call and its source's fingerprint to its result table, oldest first.
        self._cache: dict[tuple[str, str], QualifiedName] = {}

    def render_query(self, call_json: str) -> str:
        call, con = json.loads(call_json), self._con()
        task, source = TASKS[call["task"]], call["source"]
        arguments = {name: value for name, value in call["options"].items() if value is not None}
        if not isinstance(source, str):
            raise InputError("The first argument is the name of a table or view, such as 'sales'.")
        assert con
        with self._lock, con.cursor() as cursor, create_backend(cursor) as backend:
            disposable_connections.add(cursor)
            backend.execute_template("api/table_functions/copy_settings", **call["settings"])
            with backend.open_transaction():
                inputs = _list_inputs(backend, task, source, arguments)
                [(fingerprint,)] = backend.execute(_render_fingerprint(inputs, is_resolved=True))
                key = call_json, fingerprint
                mined = (
                    None if key in self._cache else _mine_source(cursor, task, source, arguments)
                )
            result = self._cache.pop(key) if mined is None else _copy_result(backend, mined)
            self._cache_result(backend, key, result)
        names = " or ".join(repr(table.name) for table in inputs)
        return render(
            "api/table_functions/select_verified_result",
            result=result,
            first_column="items" if task.result_kind is BASIS else "id",
            fingerprint_sql=_render_fingerprint(inputs, is_resolved=False),
            mined_fingerprint=fingerprint,
            message=f"This query sees other rows in {names} than were mined. {_COMMITTED_HINT}",
        )

    def _cache_result(self, backend: Backend, key: tuple[str, str], result: QualifiedName) -> None:
        """Add a result, and evict the same call's earlier result and the oldest ones."""
        other_keys = [other for other in self._cache if other[0] != key[0]]
        for evicted in self._cache.keys() - other_keys[1 - _CACHE_SIZE :]:
            database = self._cache.pop(evicted).database
            backend.execute_template("api/queries:detach_database", database=database)
        self._cache[key] = result


class _InputTable(NamedTuple):
    # As the call gives it.
    name: str
    resolved_name: QualifiedName
    columns: list[str]
    is_order_sensitive: bool

    @property
    def quoted_name(self) -> str:
        """The name that the caller's query resolves, which can find a TEMP table or a CTE."""
        is_literal = self.resolved_name.table.lower() == self.name.lower()
        parts = [self.name] if is_literal else parse_qualified_name(self.name)
        return ".".join(map(quote_identifier, parts))


def _list_inputs(
    backend: Backend, task: Task, source: str, arguments: dict[str, Any]
) -> list[_InputTable]:
    """Return the source and, if it is a table, the taxonomy."""
    catalog = backend.read_catalog()

    def describe_table(name: str, options: dict[str, Any], is_order_sensitive: bool) -> _InputTable:
        entry = catalog.require_table(name, _COMMITTED_HINT)
        relation = SourceRelation.from_sql(backend, entry.name, entry.kind.lower(), name)
        columns = _list_input_columns(relation, options)
        return _InputTable(name, entry.name, columns, is_order_sensitive)

    tables = [
        describe_table(source, arguments, task.result_kind is OUTLIERS or "window" in arguments)
    ]
    if isinstance(taxonomy := arguments.get("taxonomy"), str):
        tables.append(describe_table(taxonomy, {}, is_order_sensitive=False))
    return tables


def _render_fingerprint(inputs: list[_InputTable], *, is_resolved: bool) -> str:
    return render("api/table_functions/compute_fingerprint", tables=inputs, is_resolved=is_resolved)


def _list_input_columns(relation: SourceRelation, arguments: dict[str, Any]) -> list[str]:
    if not arguments.keys() & {"item", "columns"}:
        return [column.name for column in relation.columns]
    options = (
        "transaction",
        "item",
        "order",
        "columns",
        "label",
        "time",
        "stratify",
        "weight",
        "group_by",
    )
    names = [name for option in options for name in ensure_list(arguments.get(option, []))]
    return [relation.get_column(str(name)).name for name in names]


def _mine_source(
    con: duckdb.DuckDBPyConnection, task: Task, source: str, arguments: dict[str, Any]
) -> Result:
    # NULL stands for an option that was not given, so 'none' stands for None.
    options = _get_sql_options(task)
    values: dict[str, Any] = {
        name: None if options[name].accepts_none and str(value).lower() == "none" else value
        for name, value in arguments.items()
    }
    source_values = {name: values.pop(name) for name in arguments if name not in task.options}
    result: Result = getattr(Miner(con, source, **source_values), task.name)(**values)
    return result


def _copy_result(backend: Backend, result: Result) -> QualifiedName:
    """Copy it to a new database, which even a transaction that began earlier can read."""
    name = QualifiedName(f"raremine_{backend.id}", "main", "result")
    query = result.relation.sql_query()
    backend.execute_template("api/queries:attach_database", path=":memory:", database=name.database)
    backend.execute_template(
        "backends/queries:create_table", name=name, query=query, is_temporary=False, limit=None
    )
    return name
