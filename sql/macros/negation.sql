{# Negated items have the highest item indexes. `negation` is a Negation record. #}
{% macro is_negated(item_index, negation) -%}
{{ item_index }} > {{ negation.positive_item_count }}
{%- endmacro %}

{# The number of negated items in the candidate of `node` and `sibling`. #}
{% macro count_negated_items(negation) -%}
node.negated_count + ({{ is_negated('sibling.item_index', negation) }})::INTEGER
{%- endmacro %}

{% macro count_positive_items(length, negation) -%}
{% if length -%}
({% for i in range(1, length + 1) %}(item_index_{{ i }} <= {{ negation.positive_item_count }})::INTEGER{{ ' + ' if not loop.last }}{% endfor %})
{%- else -%}
len(list_filter(item_indexes, lambda index: index <= {{ negation.positive_item_count }}))
{%- endif %}
{%- endmacro %}

{# The name by which an option refers to an item. #}
{% macro item_name() -%}
CASE WHEN is_negated THEN 'not ' ELSE '' END || item_value::VARCHAR
{%- endmacro %}
