{# These conditions read the flag lists in the item lookup. An itemset has `length` item index
   columns or, if `length` is none, the list `item_indexes`. #}
{% from 'macros/items.sql' import index_columns, item_attributes %}

{% macro count_flagged_items(flag, length) -%}
{% if length -%}
({{ item_attributes(flag, length, '::INTEGER + ') }}::INTEGER)
{%- else -%}
len(list_filter(item_indexes, lambda index: {{ flag }}_at[index]))
{%- endif %}
{%- endmacro %}

{% macro satisfies_constraints(length, min_length, max_length, required_counts, has_exclusions) -%}
{{ length or 'len(item_indexes)' }} >= {{ min_length }}
{%- if max_length %} AND {{ length or 'len(item_indexes)' }} <= {{ max_length }}{% endif %}
{%- for flag, count in required_counts.items() %} AND {{ count_flagged_items(flag, length) }} >= {{ count }}{% endfor %}
{%- if has_exclusions %} AND {{ count_flagged_items('is_excluded', length) }} = 0{% endif %}
{%- endmacro %}

{% macro is_output(membership_sql, constraint_sql) -%}
{{ membership_sql }} AND {{ constraint_sql }}
{%- endmacro %}

{% macro flag_output(itemsets, length, lookup, condition) -%}
SELECT {{ index_columns(length) }}, support_count, {{ condition }} AS is_output FROM {{ itemsets }}, {{ lookup }}
{%- endmacro %}
