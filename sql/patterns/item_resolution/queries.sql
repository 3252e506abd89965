{% macro select_rule_items(items_sql, has_contained_items) -%}
SELECT * FROM ({{ items_sql }}) WHERE is_antecedent OR is_consequent{{ ' OR is_contained' if has_contained_items }}
{%- endmacro %}
