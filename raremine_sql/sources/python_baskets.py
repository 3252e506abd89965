"""Loads a Python list of baskets into the database."""

from collections.abc import Collection, Iterable
from datetime import date, time
from decimal import Decimal
from itertools import chain
from typing import Any
from uuid import UUID

from raremine_sql.backends import Backend, TempTable, render
from raremine_sql.errors import InputError
from raremine_sql.sources.row_order import create_ordered_table

_ITEM_TYPES = (str, bytes, int, float, Decimal, date, time, UUID)


def load_baskets(backend: Backend, baskets: Collection[Any]) -> TempTable:
    """Create a table with one row per basket."""
    for basket_type in set(map(type, baskets)):
        if not issubclass(basket_type, Collection) or issubclass(basket_type, str | bytes | dict):
            raise InputError(
                f"Each basket must be a list, tuple or set of items, not a {basket_type.__name__}. "
                "Write a basket of one item as ['milk']."
            )
    lists = list(map(list, baskets))
    item_types = _collect_item_types(lists)
    if any(item_type.__module__ == "numpy" for item_type in item_types):
        # DuckDB binds only Python values.
        lists = [
            [item.item() if type(item).__module__ == "numpy" else item for item in basket]
            for basket in lists
        ]
        item_types = _collect_item_types(lists)
    names = " and ".join(sorted(item_type.__name__ for item_type in item_types))
    if len(item_types) > 1:
        # DuckDB would cast them to one type, and make '007' and 7 the same item.
        raise InputError(f"The baskets mix items of type {names}. Convert them to one type.")
    if not all(issubclass(item_type, _ITEM_TYPES) for item_type in item_types):
        raise InputError(f"A value of type {names} can't be an item. Use text, numbers or dates.")
    query = render("sources/python_baskets/queries:unnest_baskets", is_text=item_types <= {str})
    return create_ordered_table(backend, "baskets", query, [lists])


def _collect_item_types(baskets: Iterable[Iterable[object]]) -> set[type]:
    return set(map(type, chain.from_iterable(baskets))) - {type(None)}
