{% from 'macros/items.sql' import add_row_ids %}

{% macro union_levels(levels) -%}
{% for level, offset in levels %}SELECT * FROM {{ add_row_ids(level, offset) }}{{ '\nUNION ALL\n' if not loop.last }}{% endfor %}
{%- endmacro %}

{% macro get_min_count(levels) -%}
SELECT least(NULL::BIGINT{% for level in levels %}, (SELECT min(support_count) FROM {{ level }}){% endfor %})
{%- endmacro %}

{% macro filter_antecedents(levels, forced_items, max_antecedent) -%}
SELECT *
FROM (
{% for level in levels %}
    SELECT * FROM {{ level }}{{ ' WHERE length <= %d' % (loop.index + max_antecedent) if max_antecedent }}{{ ' UNION ALL' if not loop.last }}
{% endfor %}
)
{% if forced_items %}
ANTI JOIN {{ forced_items }} USING (antecedent)
{% endif %}
{%- endmacro %}
