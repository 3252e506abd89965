{# A table expression with all rows of the last `window` transactions. They are ordered by time, then by
   a numeric or date key, then by the index of their first row. #}
{% from 'macros/keys.sql' import has_complete_key, key_value, key_list %}
{% set indexed_source = '(SELECT *, row_number() OVER () AS raremine_row_index FROM ' ~ source ~ ')' %}
{% set single_key = keys[0] if keys | length == 1 else none %}
{% set is_key_ordered = single_key and (single_key.is_number or single_key.is_date_or_timestamp) %}
(
{% if keys %}
SELECT *
FROM {{ source }}
WHERE ({{ key_list(keys, normalize_whitespace) }}) IN (
    SELECT {{ key_list(keys, normalize_whitespace) }}
    FROM {{ source if is_key_ordered else indexed_source }}
    WHERE {{ has_complete_key(keys, normalize_whitespace) }}{{ ' AND ' ~ time_sql ~ ' IS NOT NULL' if time_sql }}
    GROUP BY {{ range(1, keys | length + 1) | join(', ') }}
    ORDER BY
{% if time_sql %}
        max({{ time_sql }}) DESC,
{% endif %}
{% if single_key and single_key.is_text %}
        min(TRY_CAST({{ key_value(single_key, normalize_whitespace) }} AS HUGEINT)) DESC NULLS LAST,
{% endif %}
        {{ 1 if is_key_ordered else 'min(raremine_row_index)' }} DESC
    LIMIT {{ window }}
)
{% else %}
SELECT * EXCLUDE (raremine_row_index)
FROM (
    SELECT *
    FROM {{ indexed_source }}
{% if time_sql %}
    WHERE {{ time_sql }} IS NOT NULL
{% endif %}
    ORDER BY {{ time_sql ~ ' DESC, ' if time_sql }}raremine_row_index DESC
    LIMIT {{ window }}
)
ORDER BY raremine_row_index ASC
{% endif %}
)
