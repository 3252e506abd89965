{# One row per function named `name`, in any letter case. #}
{% from 'macros/ownership.sql' import ownership_comment %}
SELECT function_name, {{ ownership_comment('macro_definition') }}
FROM duckdb_functions()
WHERE database_name = {{ name.database | literal }} AND schema_name = {{ name.schema | literal }} AND lower(function_name) = lower({{ name.table | literal }})
