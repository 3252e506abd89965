{# The cache key of an itemset is the XOR of its items' keys, which is independent of their order and
   of other items. With 128 bits, collisions are negligible. #}
{% macro hash_item(item_value) -%}
md5_number({{ item_value }}::VARCHAR)
{%- endmacro %}

{% macro select_item_keys(items) -%}
SELECT list({{ hash_item('item_value') }} ORDER BY item_index ASC) AS item_keys FROM {{ items }}
{%- endmacro %}

{% macro combine_keys(length) -%}
{{ 'xor(' * (length - 1) }}{% for i in range(1, length + 1) %}{{ ', ' if not loop.first }}item_keys[item_index_{{ i }}]{{ ')' if not loop.first }}{% endfor %}
{%- endmacro %}

{# Whether the rows `left` and `right` have equal `columns`, whatever the connection's collation. #}
{% macro compare_columns(left, right, columns, as_text=false) -%}
{% for alias in (left, right) -%}
create_sort_key({% for column in columns %}{{ alias }}.{{ column | identifier }}{{ '::VARCHAR' if as_text }}, 'ASC NULLS LAST'{{ ', ' if not loop.last }}{% endfor %}){{ ' = ' if loop.first }}
{%- endfor %}
{%- endmacro %}
