"""Combines several item columns of a long table into one list of `column=value` items."""

from dataclasses import replace

from raremine_sql.backends import Backend, Feature, render
from raremine_sql.sources.options import SourceOptions
from raremine_sql.sources.relation import Column, SourceRelation


def combine_item_columns(
    backend: Backend, relation: SourceRelation, options: SourceOptions
) -> SourceRelation:
    """Add the column that `options.item` names, if there are `item_columns`."""
    if not (options.item_columns and options.item):
        return relation
    backend.require_feature(Feature.TEXT_NORMALIZATION, "item= with several columns")
    # Items have the letter case of `item=`, so that it does not depend on a file's header.
    columns = {
        name.strip(): replace(relation.get_column(name), split_at=options.item_separator)
        for name in options.item_columns
    }
    sql = render(
        "sources/item_columns/combine_columns",
        source=relation.sql,
        columns=columns,
        name=options.item,
        normalize_whitespace=relation.is_file,
        missing=options.missing,
    )
    combined = Column(options.item, "varchar", is_list=True)
    return replace(relation, sql=sql, columns=[*relation.columns, combined])
