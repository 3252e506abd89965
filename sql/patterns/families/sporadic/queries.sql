{% from 'macros/items.sql' import subset_index_columns %}

{% macro select_antecedents(candidates, length) -%}
SELECT DISTINCT {{ subset_index_columns(length, 'consequent_item') }} FROM {{ candidates }}
{%- endmacro %}
