{# A table expression with all rows of the transactions that are less than `window` older than the
   latest. The time of a transaction is that of its latest row. #}
{% from 'macros/keys.sql' import has_complete_key, key_list %}
{% from 'macros/attributes.sql' import parse_weight %}
{% set has_weight = ' AND ' ~ parse_weight(attributes) ~ ' > 0' if attributes.weight else '' %}
{% set is_recent = time_sql ~ ' > (SELECT max(' ~ time_sql ~ ') FROM ' ~ source ~ ' WHERE ' ~ has_complete_key(keys, normalize_whitespace) ~ has_weight ~ ') - ' ~ window | literal ~ '::INTERVAL' %}
(
SELECT *
FROM {{ source }}
{% if keys %}
WHERE ({{ key_list(keys, normalize_whitespace) }}) IN (SELECT {{ key_list(keys, normalize_whitespace) }} FROM {{ source }} WHERE {{ is_recent }})
{% else %}
WHERE {{ is_recent }}
{% endif %}
)
