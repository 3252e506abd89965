{# The columns of a TransactionAggregates, which may be none. A column list is either empty or starts
   with a comma. #}
{% macro aggregate_columns(aggregates, prefix='') -%}
{% for name in (aggregates.aggregate_functions if aggregates else ()) %}, {{ prefix }}{{ name }}{% endfor %}
{%- endmacro %}

{% macro merge_aggregates(aggregates, prefix='') -%}
{% for name in (aggregates.aggregate_functions if aggregates else ()) %}, {{ aggregates.aggregate_functions[name] }}({{ prefix }}{{ name }}) AS {{ name }}{% endfor %}
{%- endmacro %}

{% macro weight_column(aggregates) -%}
{{ ', weight' if aggregates and aggregates.is_weighted }}
{%- endmacro %}

{# With weights, the query must have the alias `source_row`. #}
{% macro count_transactions(aggregates) -%}
{{ 'sum(source_row.weight)::BIGINT' if aggregates and aggregates.is_weighted else 'count(*)' }}
{%- endmacro %}

{% macro join_aggregates(aggregates, source, source_key) -%}
{% if aggregates %}JOIN {{ source }} AS source_row ON source_row.{{ source_key }} = projection_id{% endif %}
{%- endmacro %}
