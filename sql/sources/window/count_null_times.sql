{# One row with the number of rows whose time is NULL, and one of their cells that is not a null token. #}
{% from 'macros/parsing.sql' import is_null_token %}
{% set text = 'trim(' ~ column_name | identifier ~ '::VARCHAR)' %}
SELECT count(*), min({{ text }}) FILTER (NOT {{ is_null_token(text) }}) FROM {{ source }} WHERE {{ time_sql }} IS NULL
