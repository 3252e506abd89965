{# One row per item of a basket, including duplicates. In a sequence each element is a `step`, which
   may be a list. A blank in a text file is only padding or a repeated separator. #}
{% import 'macros/normalization.sql' as normalization %}
{% from 'macros/encodings.sql' import null_if_missing %}
SELECT tid, {{ null_if_missing(normalization.normalize_text('element', item.has_text, normalize_whitespace), missing, item) }} AS item_value{{ ', step' if has_steps }}
{% set elements = normalization.split_items('cell', item) %}
{% if has_steps %}
FROM (
    SELECT tid, step, {{ 'unnest(element) AS ' if is_nested }}element
    FROM (
        SELECT tid, unnest(elements) AS element, generate_subscripts(elements, 1)::INTEGER AS step
        FROM (SELECT rowid AS tid, {{ "list_filter(%s, lambda text: trim(text) <> '')" % elements if skips_blanks and item.has_text and not is_nested else elements }} AS elements FROM {{ cells }})
    )
)
{% else %}
FROM (SELECT rowid AS tid, unnest({{ 'flatten(cell)' if is_nested else elements }}) AS element FROM {{ cells }})
{% endif %}
