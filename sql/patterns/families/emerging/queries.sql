{% from 'macros/emerging.sql' import background_count, growth_rate, target_count %}
{% from 'macros/labels.sql' import is_among %}

{% macro assign_weights(labels, classes, weights) -%}
SELECT tid, CASE WHEN {{ is_among(classes) }} THEN 1::BIGINT << 32 ELSE 1 END{{ ' * weight' if weights }} AS weight
FROM {{ labels }}{{ ' JOIN %s USING (tid)' % weights if weights }}
{%- endmacro %}

{% macro is_emerging(partition, min_growth) -%}
{{ growth_rate(target_count('support_count'), background_count('support_count'), partition) }} >= {{ min_growth | double }}
{%- endmacro %}

{% macro flag_nodes(candidates_sql, is_emerging_sql) -%}
SELECT *, NOT {{ is_emerging_sql }} AS is_node FROM ({{ candidates_sql }})
{%- endmacro %}
