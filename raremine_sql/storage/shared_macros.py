"""The SQL macros that all results of a schema share."""

from contextlib import suppress
from typing import NamedTuple

from raremine_sql.backends.base import Backend
from raremine_sql.backends.identifiers import QualifiedName
from raremine_sql.defaults import MEASURES
from raremine_sql.errors import Conflict
from raremine_sql.storage.ownership import RUN_RECORD_PREFIX

# The other measures need more than one rule's counts, or more than one expression.
_MEASURES = [
    *("lift", "leverage", "conviction"),
    "confidence_lower_bound",
    *(name for name in MEASURES if not name.endswith(("p_value", "improvement", "_bound"))),
]


class Macro(NamedTuple):
    kind: str
    name: QualifiedName
    is_shared: bool


def create_shared_macros(
    backend: Backend, result_name: QualifiedName, prefix: str = "raremine_"
) -> None:
    """Create them in the schema of `result_name`, except where a macro already has the name."""
    # A conflict means that another connection is creating them.
    with suppress(Conflict), backend.open_transaction():
        backend.execute_template(
            "storage/shared_macros/create_macros",
            result_name=result_name,
            prefix=prefix,
            measures=_MEASURES,
            record_prefix=RUN_RECORD_PREFIX,
        )


def drop_shared_macros(backend: Backend, result_name: QualifiedName) -> None:
    """Drop them from the schema of `result_name`. A user's macro with the same name stays."""
    with suppress(Conflict), backend.open_transaction():
        objects = [
            (kind, name)
            for kind, name, is_shared in list_macros(backend)
            if is_shared and name == result_name.with_table(name.table)
        ]
        backend.drop_objects(objects)


def list_macros(backend: Backend) -> list[Macro]:
    """List the macros of all databases. A shared macro is recognized by its definition, which is
    compared with that of a TEMP copy.
    """
    prefix = f"raremine_{backend.id}_reference_"
    with backend.open_transaction():
        create_shared_macros(backend, QualifiedName("temp", "main", ""), prefix)
        rows = backend.execute_template(
            "storage/shared_macros/list_macros",
            reference_prefix=prefix,
            record_prefix=RUN_RECORD_PREFIX,
        )
        macros = [Macro(kind, QualifiedName(*parts), is_shared) for *parts, kind, is_shared in rows]
        references = [macro for macro in macros if macro.name.table.startswith(prefix)]
        backend.drop_objects([(kind, name) for kind, name, _ in references])
    return [macro for macro in macros if macro not in references]
