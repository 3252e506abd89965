{% from 'macros/keys.sql' import fold_key, key_value %}
{% from 'macros/parsing.sql' import is_date_like %}

{% macro select_keys(source, key) -%}
SELECT DISTINCT {{ key_value(key, true) }} AS tid FROM {{ source }}
{%- endmacro %}

{# One row per transaction, with one column of its key, in the form that ColumnProfile reads. #}
{% macro select_key_texts(distinct_keys, key_number) -%}
SELECT 1 AS column_index, tid{{ '.key_%d' % key_number if key_number }} AS raw_text FROM {{ distinct_keys }} WHERE tid IS NOT NULL
{%- endmacro %}

{# Whether most of a deterministic sample of the keys resemble dates. #}
{% macro has_dates(texts) -%}
SELECT avg({{ is_date_like('raw_text') }}::INTEGER) > 0.5 FROM (SELECT raw_text FROM {{ texts }} ORDER BY hash(raw_text) ASC LIMIT 100)
{%- endmacro %}

{# A subquery with the rows of `source`, in which each variant of `key` is replaced by the least. #}
{% macro merge_variants(source, key) -%}
{% set text = key_value(key, true) %}
(SELECT * REPLACE (min({{ text }}) OVER (PARTITION BY {{ fold_key(text) }}) AS {{ key.name | identifier }}) FROM {{ source }})
{%- endmacro %}
