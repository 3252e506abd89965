{# An itemset is the columns item_index_1 < item_index_2 < ... Item indexes follow the order of the
   item values. The lists `item_values` and `<attribute>_at` are in search/database/build_lookup.sql. #}
{% from 'macros/negation.sql' import count_positive_items %}

{# The columns of `node`, which has `length` items, with `item_index` inserted without a sort. #}
{% macro insert_item_index(node, length, item_index) -%}
least({{ node }}.item_index_1, {{ item_index }}) AS item_index_1,
{% for i in range(2, length + 1) %}
    greatest({{ node }}.item_index_{{ i - 1 }}, least({{ node }}.item_index_{{ i }}, {{ item_index }})) AS item_index_{{ i }},
{% endfor %}
    greatest({{ node }}.item_index_{{ length }}, {{ item_index }}) AS item_index_{{ length + 1 }}
{%- endmacro %}

{# The sorted list of an itemset's item values. Without `length`, the row `itemset` already has it. #}
{% macro decode_items(length) -%}
{% if length -%}
[{% for i in range(1, length + 1) %}item_values[item_index_{{ i }}]{{ ', ' if not loop.last }}{% endfor %}]
{%- else -%}
itemset.items
{%- endif %}
{%- endmacro %}

{# The list `values` as the result column `items` and, with `negation`, the column `negated`. #}
{% macro item_list_columns(values, length, negation) -%}
{% if negation -%}
{{ values }}[:{{ count_positive_items(length, negation) }}] AS items,
    {{ values }}[{{ count_positive_items(length, negation) }} + 1:] AS negated
{%- else -%}
{{ values }} AS items
{%- endif %}
{%- endmacro %}

{% macro index_columns(length, prefix='') -%}
{% for i in range(1, length + 1) %}{{ prefix }}item_index_{{ i }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}

{# Whether `subset` equals `itemset`, which has `length` items, without the item `dropped_index`. #}
{% macro equals_subset(subset, itemset, length, dropped_index) -%}
{% for i in range(1, length) %}
{{ '\n        AND ' if not loop.first }}{{ subset }}.item_index_{{ i }} = {{ subset_item_index(i, itemset ~ '.', dropped_index) }}
{%- endfor %}
{%- endmacro %}

{# The columns of an itemset of `length` items, without the item `dropped_index`. #}
{% macro subset_index_columns(length, dropped_index) -%}
{% for i in range(1, length) %}{{ subset_item_index(i, '', dropped_index) }} AS item_index_{{ i }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}

{% macro subset_item_index(i, prefix, dropped_index) -%}
CASE WHEN {{ prefix }}item_index_{{ i }} < {{ dropped_index }} THEN {{ prefix }}item_index_{{ i }} ELSE {{ prefix }}item_index_{{ i + 1 }} END
{%- endmacro %}

{# One row per `candidate` and `subset` in `nodes` that omits the item `candidate.omitted_item`. #}
{% macro join_subsets(candidates, nodes, length) -%}
(
    SELECT *, unnest([{{ index_columns(length) }}]) AS omitted_item
    FROM (
        {{ candidates | indent(8) }}
    )
) AS candidate
JOIN {{ nodes }} AS subset
    ON {{ equals_subset('subset', 'candidate', length, 'candidate.omitted_item') }}
{%- endmacro %}

{# The `candidates` that the caller's aggregate retains, with its columns. Grouping by `id` alone is
   much faster than grouping by every column. #}
{% macro join_subset_aggregates(candidates) -%}
WITH candidates AS MATERIALIZED (
    {{ candidates | indent }}
)
SELECT *
FROM candidates
JOIN (
    SELECT candidate.id,
    {{ caller() | trim | indent }}
) USING (id)
{%- endmacro %}

{# The `attribute` of each item of an itemset. #}
{% macro item_attributes(attribute, length, separator=', ') -%}
{% for i in range(1, length + 1) %}{{ attribute }}_at[item_index_{{ i }}]{{ separator if not loop.last }}{% endfor %}
{%- endmacro %}

{# Numbers the rows from `row_offset + 1`. On a plain table scan, this needs no sort. #}
{% macro add_row_ids(table, row_offset) -%}
(SELECT {{ row_offset }} + row_number() OVER () AS id, * FROM {{ table }})
{%- endmacro %}

{# A table of Itemsets, numbered from `row_offset + 1`. Without `length`, it has lists and ids from 1. #}
{% macro number_itemsets(table, row_offset, length) -%}
{{ add_row_ids(table, row_offset) if length else '(SELECT * REPLACE (id + %d AS id) FROM %s)' % (row_offset, table) }}
{%- endmacro %}

{% macro index_list(length) -%}
{{ '[%s]' % index_columns(length) if length else 'item_indexes' }}
{%- endmacro %}
