"""Decides which remote objects a publication replaces. No other object is changed."""

from collections.abc import Callable, Hashable

from raremine_sql.backends.remote.url import DatabaseUrl
from raremine_sql.errors import InputError
from raremine_sql.storage.remote.objects import PublishedObject, RemoteObject


def find_replaced_objects(
    url: DatabaseUrl,
    existing: list[RemoteObject],
    published: list[PublishedObject],
    replace: bool,
    get_name_key: Callable[[str], Hashable] = str,
) -> list[RemoteObject]:
    """Return the earlier copies of the `published` results, views first, or raise if an object
    must stay. Names with the same key are the same name in the remote database.
    """
    prefix = f"Can't publish to {url}"
    names: dict[Hashable, PublishedObject] = {}
    for new in published:
        if names.setdefault(get_name_key(new.name), new) is not new:
            raise InputError(
                f"{prefix}: results in two schemas both need the name {new.name!r}. "
                "Select one with results=."
            )
    result_keys = {get_name_key(new.result_name) for new in published}
    replaced = []
    for old in existing:
        if old.result_name and get_name_key(old.result_name) in result_keys:
            replaced.append(old)
        elif get_name_key(old.name) in names:
            raise InputError(
                f"{prefix}: the {old.kind.lower()} {old.name!r} exists, and raremine did not "
                "make it for this result. Store the result under another name with into=."
            )
    for old in replaced:
        if not replace:
            raise InputError(f"{prefix}: {old.result_name!r} exists there. Pass replace=True.")
        for column in old.column_types.keys() - old.published_columns:
            raise InputError(
                f"{prefix}: replacing {old.name!r} would lose its column {column!r}, which "
                "raremine did not make. Move that column to a table or view of your own."
            )
    return sorted(replaced, key=lambda old: old.kind != "VIEW")
