{# One row per name in an option, with its item or NULL. Names are compared as normalized text or,
   with `compares_values`, as typed values. A positive item takes precedence over a negated item with
   the same name. `column=*` stands for all items of that column, unless it is an item itself. #}
{% from 'macros/normalization.sql' import normalize_text, fold_text %}
{% from 'macros/negation.sql' import item_name %}
{% from 'macros/text.sql' import parse_item %}
{% macro comparison_key(text) %}({{ fold_text(text) if fold_case else text }}) COLLATE C{% endmacro %}
{% set names = '(SELECT unnest($1::VARCHAR[]) AS option, unnest($2::VARCHAR[]) AS name, unnest($3::BIGINT[]) AS item_min_count)' %}
SELECT option, name, item_min_count, item_value, is_negated
{% if compares_values %}
FROM (
    SELECT option, name, item_min_count, has_negation, {{ parse_item('text', 'sample_value') | indent }} AS item
    FROM (
        SELECT *, CASE WHEN has_negation THEN name[5:] ELSE name END AS text
        FROM {{ names }}, (VALUES (false), (true)) AS signs(has_negation), (SELECT any_value(item_value) AS sample_value FROM {{ item_counts }})
        WHERE NOT has_negation OR starts_with(name, 'not ')
    )
)
LEFT JOIN {{ item_counts }} ON item_value = item AND is_negated = has_negation
{% else %}
FROM {{ names }}
{% set item_key, name_key = comparison_key(item_name()), comparison_key(normalize_text('name', true, normalize_whitespace)) %}
LEFT JOIN {{ item_counts }} ON {{ item_key }} = {{ name_key }}
{% if has_wildcards %}
    OR (ends_with(name, '=*') AND starts_with({{ item_key }}, left({{ name_key }}, length({{ name_key }}) - 1)))
{% endif %}
{% endif %}
QUALIFY {% if has_wildcards and not compares_values %}coalesce({{ item_key }} = {{ name_key }}, false) = bool_or(coalesce({{ item_key }} = {{ name_key }}, false)) OVER (PARTITION BY option, name COLLATE C)
    AND {% endif %}is_negated IS NOT DISTINCT FROM min(is_negated) OVER (PARTITION BY option, name COLLATE C)
