{# A row maps a `source_value` to the pattern item that it stands for. Equal text has priority. A new
   source may also have 2.0 for 2 or true for yes, unless it has the pattern's variant too. #}
{% from 'macros/normalization.sql' import fold_text %}
{% from 'macros/time_zones.sql' import format_if_instant %}
{% set text = fold_text('text') if fold_case else 'text' %}
{% set key_pairs = [('text', 'text')] + [(text, text)] * fold_case %}
{% set exact_count = key_pairs | length %}
{% if is_new_source and (is_wide or not has_text) %}
{% set integer_text = 'regexp_replace(' ~ text ~ ", '(\\d)\\.0+$', '\\1')" %}
{% set key_pairs = key_pairs + [(integer_text, integer_text)] %}
{% endif %}
{% if is_new_source and is_wide %}
{% set boolean_text = 'regexp_replace(regexp_replace(' ~ text ~ ", '=(yes|y|t|true|1)$', '=true', 'i'), '=(no|n|f|false|0)$', '=false', 'i')" %}
{% set key_pairs = key_pairs + [(boolean_text, text), (text, boolean_text)] %}
{% endif %}
WITH pattern_texts AS (SELECT *, {{ format_if_instant('item_value', pattern_column) }}::VARCHAR AS text FROM {{ pattern_items }}),
source_texts AS (SELECT *, {{ format_if_instant('item_value', source_column) }}::VARCHAR AS text FROM {{ item_counts }}),
pairs AS (
{% for pattern_key, source_key in key_pairs %}
    SELECT {{ loop.index }} AS priority, source_value, pattern_item.item_value, support_count
    FROM (SELECT item_value, {{ pattern_key }} COLLATE C AS key FROM pattern_texts) AS pattern_item
    JOIN (SELECT item_value AS source_value, support_count, {{ source_key }} COLLATE C AS key FROM source_texts) USING (key)
{% if not loop.last %}
    UNION ALL
{% endif %}
{% endfor %}
)
SELECT source_value, item_value, support_count
FROM pairs
WHERE priority <= {{ exact_count }} OR item_value NOT IN (SELECT item_value FROM pairs WHERE priority <= {{ exact_count }})
QUALIFY row_number() OVER (PARTITION BY source_value ORDER BY priority ASC, item_value ASC) = 1
