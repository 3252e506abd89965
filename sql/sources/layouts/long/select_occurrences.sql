{# One row per item of a source row, including duplicates. `tid` is NULL if the key is incomplete, or
   if the row has no value for `order`. #}
{% import 'macros/normalization.sql' as normalization %}
{% from 'macros/attributes.sql' import select_attributes %}
{% from 'macros/labels.sql' import label_text %}
{% from 'macros/keys.sql' import has_complete_key, key_value %}
{% from 'macros/encodings.sql' import null_if_missing %}
{% set cell = item.name | identifier %}
SELECT * EXCLUDE (element), {{ null_if_missing(normalization.normalize_text('element', item.has_text, normalize_whitespace), missing, item) }} AS item_value
FROM (
    SELECT
{% if keys | length == 1 and not order %}
        {{ key_value(keys[0], normalize_whitespace) }} AS tid,
{% else %}
        CASE
            WHEN {{ has_complete_key(keys + ([order] if order else []), normalize_whitespace) }}
{% if keys | length == 1 %}
            THEN {{ key_value(keys[0], normalize_whitespace) }}
{% else %}
            THEN struct_pack({% for column in keys %}key_{{ loop.index }} := {{ key_value(column, normalize_whitespace) }}{{ ', ' if not loop.last }}{% endfor %})
{% endif %}
        END AS tid,
{% endif %}
{% if has_steps %}
        {{ key_value(order, normalize_whitespace) if order.kind == 'varchar' else order.name | identifier }} AS step,
{% endif %}
{% if label %}
        {{ label_text(label) }} AS class,
{% endif %}
        {{ normalization.unnest_items(normalization.split_items(cell, item)) if item.has_multiple_items else cell }} AS element{{ select_attributes(attributes) }}
    FROM {{ source }}
)
