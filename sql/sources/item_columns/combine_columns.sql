{# A table expression with the rows of `source`, and the list `name` of their `column=value` items. #}
{% import 'macros/normalization.sql' as normalization %}
{% from 'macros/encodings.sql' import null_if_missing %}
{% from 'macros/time_zones.sql' import format_if_instant %}
{% macro format_item(prefix, value, column) -%}
{{ (prefix ~ '=') | literal }} || {{ null_if_missing(normalization.normalize_text(format_if_instant(value, column), true, normalize_whitespace), missing) }}
{%- endmacro %}
(
SELECT
    *,
    list_concat(
{% for prefix, column in columns.items() %}
{% if column.has_multiple_items %}
        list_transform({{ normalization.split_items(column.name | identifier, column) }}, lambda raremine_element: {{ format_item(prefix, 'raremine_element', column) }}){{ ',' if not loop.last }}
{% else %}
        [{{ format_item(prefix, column.name | identifier, column) }}]{{ ',' if not loop.last }}
{% endif %}
{% endfor %}
    ) AS {{ name | identifier }}
FROM {{ source }}
)
