{# A row is a TEMP macro with one of the `names` that is not one of our table functions. #}
{% macro find_user_macros(names) -%}
SELECT function_name
FROM duckdb_functions()
WHERE database_name = 'temp' AND lower(function_name) IN ({{ names | map('literal') | join(', ') }})
    AND NOT regexp_matches(macro_definition, 'raremine_[0-9a-f]{12}')
{%- endmacro %}
