{# Two views without list columns, for BI tools. A basis has no ids, so its rows are ranked. #}
{% from 'macros/ownership.sql' import ownership_predicate %}
{% from 'macros/text.sql' import join_items %}
{% set table = name.schema_qualified_sql if 'id' in columns else '(SELECT row_number() OVER (ORDER BY len(items) ASC, create_sort_key(items, \'ASC NULLS LAST\') ASC) AS id, * FROM ' ~ name.schema_qualified_sql ~ ')' %}
{% set temp = 'TEMP ' if name.is_temporary else '' %}
{% set item_columns = columns.items() | selectattr(1, 'eq', 'list') | map('first') | list %}
{% set has_negation = item_columns | select('in', ['negated', 'antecedent_negated']) | list %}
{# One row per pattern, with its items as text. #}
CREATE {{ temp }}VIEW {{ name.with_suffix('flat') }} AS
SELECT {{ 'id, ' if 'id' not in columns }}{% for column, type_id in columns.items() %}{{ join_items(column | identifier, type_id, is_sequential) ~ ' AS ' if type_id in ('list', 'lists') }}{{ column | identifier }}{{ ', ' if not loop.last }}{% endfor %}

FROM {{ table }}
WHERE {{ ownership_predicate(comment) }};
{# One row per item of a pattern. #}
CREATE {{ temp }}VIEW {{ name.with_suffix('items') }} AS
{% if is_outliers %}
SELECT id, pattern, unnest(items) AS item
FROM (SELECT id, generate_subscripts(patterns, 1) AS pattern, unnest(patterns) AS items FROM {{ table }})
WHERE {{ ownership_predicate(comment) }}
{% else %}
{% for column in item_columns %}
SELECT
    id,
{% for group_column in group_columns %}
    {{ group_column | identifier }},
{% endfor %}
{% if is_rules %}
    '{{ column.removesuffix('_negated') }}' AS side,
{% endif %}
{% if is_sequential %}
    {{ 'length' if column == 'consequent' else 'generate_subscripts(%s, 1)::INTEGER' % column }} AS position,
{% endif %}
    unnest({{ column }}) AS item{% if has_negation %},
    {{ column.endswith('negated') }} AS is_negated{% endif %}

FROM {{ table }}
{% if loop.last %}
WHERE {{ ownership_predicate(comment) }}
{% else %}
UNION ALL
{% endif %}
{% endfor %}
{% endif %}
