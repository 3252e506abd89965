{# A basis has no ids, and its views need them. #}
{% macro add_basis_ids(table) -%}
SELECT row_number() OVER (ORDER BY len(items) ASC, create_sort_key(items, 'ASC NULLS LAST') ASC) AS id, * FROM {{ table }}
{%- endmacro %}

{# The query of a view with the columns of DuckDB's view of that name. `source` names its table, and
   the other arguments are the macros of a dialect. #}
{% macro select_view_rows(view, source, join_items, unnest_items, get_index) -%}
{% set list_columns = view.result.columns | selectattr('list_depth') | list %}
{% if view.name.endswith('_flat') %}
SELECT {% for column in view.result.columns %}{% set value = 'result.' ~ column.name | identifier %}{{ join_items(value, column.list_depth, ' → ' if view.result.is_sequential else ', ') if column.list_depth else value }} AS {{ column.name | identifier }}{{ ', ' if not loop.last }}{% endfor %}

FROM {{ source }} AS result
{%- else %}
{% for column in list_columns %}
{% set values = {
    'side': column.name.removesuffix('_negated') | literal,
    'pattern': get_index('patterns'),
    'position': 'result.length' if column.name == 'consequent' else get_index('elements'),
    'item': 'elements.value',
    'is_negated': column.name.endswith('negated') | lower,
} %}
SELECT {% for name in view.column_names %}{{ name not in view.result.record.source.get('group_by', []) and values.get(name) or 'result.' ~ name | identifier }} AS {{ name | identifier }}{{ ', ' if not loop.last }}{% endfor %}

FROM {{ source }} AS result, {{ unnest_items('result.' ~ column.name | identifier, column.list_depth) }}
{{- '\nUNION ALL\n' if not loop.last }}
{%- endfor %}
{% endif %}
{%- endmacro %}
