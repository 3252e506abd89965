{% from 'macros/measures.sql' import lift %}

{% macro filter_by_lift(rules_sql, min_lift, n) -%}
SELECT * FROM ({{ rules_sql }}){% if min_lift is not none %} WHERE {{ lift(n) }} >= {{ min_lift | double }}{% endif %}
{%- endmacro %}

{% macro filter_by_improvement(rules_sql, min_improvement) -%}
SELECT * FROM ({{ rules_sql }}){% if min_improvement is not none %} WHERE improvement > {{ min_improvement | double }}{% endif %}
{%- endmacro %}

{% macro renumber_rules(rules) -%}
SELECT row_number() OVER () AS id, * EXCLUDE (id) FROM {{ rules }}
{%- endmacro %}

{% macro get_max_lift(rules_sql, n) -%}
SELECT max({{ lift(n) }}) FROM ({{ rules_sql }})
{%- endmacro %}

{% macro get_max_improvement(rules_sql) -%}
SELECT max(improvement) FROM ({{ rules_sql }})
{%- endmacro %}

{% macro get_min_p_value(rules_sql) -%}
SELECT min(adjusted_p_value) FROM ({{ rules_sql }})
{%- endmacro %}

{% macro get_max_confidence(rules_sql) -%}
SELECT max(confidence) FROM ({{ rules_sql }})
{%- endmacro %}
