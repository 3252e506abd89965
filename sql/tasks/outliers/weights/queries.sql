{# Positive if `count` is below `expected_count` / `factor`, and finite if it is 0. #}
{% macro compute_deficit(count, expected_count, factor) -%}
greatest(ln(({{ expected_count }} / {{ factor }} + 1) / ({{ count }} + 1)), 0)
{%- endmacro %}

{# A multiple of 2^-16, so that a sum of weights is the same in any order and any database. #}
{% macro round_weight() -%}
round(65536 * ({{ caller() }})) / 65536
{%- endmacro %}

{% macro select_counts(items) -%}
SELECT item_value, false AS is_negated, support_count FROM {{ items }}
{%- endmacro %}

{% macro list_flagged_items(resolved_items, flag) -%}
(SELECT list(item_value::VARCHAR COLLATE C) FROM ({{ resolved_items.item_counts_sql }}) WHERE {{ flag }})
{%- endmacro %}

{# A condition on the text lists `items` and `negated`. #}
{% macro satisfies_constraints(constraints, resolved_items) -%}
len(items) + len(negated) >= {{ constraints.min_length or 1 }}
{%- if constraints.max_length %} AND len(items) + len(negated) <= {{ constraints.max_length }}{% endif %}
{%- if constraints.containing %} AND list_has_all(items, {{ list_flagged_items(resolved_items, 'is_contained') }}){% endif %}
{%- if constraints.any_of %} AND list_has_any(items, {{ list_flagged_items(resolved_items, 'is_any_of') }}){% endif %}
{%- if constraints.excluding %} AND NOT list_has_any(items || negated, {{ list_flagged_items(resolved_items, 'is_excluded') }}){% endif %}
{%- endmacro %}
