{# One row per item in the `item_value` of each of `rows`. #}
{% import 'macros/normalization.sql' as normalization %}
{% from 'macros/encodings.sql' import null_if_missing %}
SELECT * REPLACE ({{ null_if_missing(normalization.normalize_text('item_value', true, normalize_whitespace), missing) }} AS item_value)
FROM (SELECT * REPLACE ({{ normalization.unnest_items(normalization.split_items('item_value', item)) }} AS item_value) FROM {{ rows }})
