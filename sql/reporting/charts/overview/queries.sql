{% from 'macros/pattern_items.sql' import format_pattern %}
{% from 'macros/text.sql' import join_items %}

{# A row is a sampled pattern, with its items as lines of text and its `measures`. #}
{% macro describe_patterns(sample, columns, measures, is_sequential=false) -%}
SELECT
    raremine_rank AS rank,
{% if 'antecedent' in columns %}
    [{{ join_items(format_pattern('antecedent', columns), is_sequential=is_sequential) }}, '→ ' || {{ join_items(format_pattern('consequent', columns)) }}] AS lines,
{% else %}
    {{ "[class || ':'] || " if 'class' in columns }}{{ format_pattern('items', columns) }} AS lines,
{% endif %}
    {{ measures | join(', ') }}
FROM {{ sample }}
{%- endmacro %}

{# A row is one of the `limit` patterns of a model with the largest absolute weights. #}
{% macro select_top_weights(sample, columns, limit) -%}
{{ describe_patterns(sample, columns, ['weight']) }}
ORDER BY abs(weight) DESC, rank ASC
LIMIT {{ limit }}
{%- endmacro %}
