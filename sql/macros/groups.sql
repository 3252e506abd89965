{# With groups, a row of the search has the n of its group as `group_size`. See search/groups.py. #}

{# A count threshold. That of a GroupCount is the lowest count whose support reaches its `support`. The
   product can round either way, so the division decides. #}
{% macro format_count(count) -%}
{% if count.support is defined -%}
{% set estimate = 'round(%s * group_size)::BIGINT' % (count.support | double) %}
least({{ estimate }} + ({{ estimate }} / group_size < {{ count.support | double }})::INTEGER, {{ count.cap }})
{%- else -%}
{{ count }}
{%- endif %}
{%- endmacro %}

{# The n of an itemset that contains `item_index`, in the ItemEncoding `encoding`. #}
{% macro look_up_n(n, encoding, item_index) -%}
{{ '(SELECT group_size_at FROM %s)[%s]' % (encoding.lookup, item_index) if encoding.is_grouped else n }}
{%- endmacro %}

{# The column that `n` names, after a comma, unless `n` is a number. #}
{% macro select_n(n, prefix='') -%}
{{ ', ' ~ prefix ~ n if n is string }}
{%- endmacro %}

{# The group of `pattern`, from any of its items. `grouped_items` is a GroupedItems. #}
{% macro get_group_index(grouped_items, item_columns) -%}
(coalesce({% for name in item_columns %}pattern.{{ name }}[1]{{ ', ' if not loop.last }}{% endfor %}) // {{ grouped_items.radix }})
{%- endmacro %}

{% macro value_columns(column_count, suffix='') -%}
{% for number in range(1, column_count + 1) %}group_{{ number }}{{ suffix }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}

{# The group columns of a result as group_1, group_2, ..., each after a comma. #}
{% macro rename_group_columns(names) -%}
{% for name in names %}, {{ name | identifier }} AS group_{{ loop.index }}{% endfor %}
{%- endmacro %}
