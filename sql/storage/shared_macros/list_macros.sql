{# One row per macro of any database. It `is_shared` if it equals the TEMP copy that has
   `reference_prefix`, or if it lists the run records of any format. #}
WITH macros AS MATERIALIZED (
    SELECT
        database_name,
        schema_name,
        function_name,
        CASE function_type WHEN 'macro' THEN 'MACRO' ELSE 'MACRO TABLE' END AS kind,
        {# A DOUBLE literal is written as a cast once its macro has been stored in a file. #}
        regexp_replace(list((parameters, macro_definition))::VARCHAR, 'CAST\((\d\.\d{15}) AS DOUBLE\)|(\d\.\d{15})\d*e\+00', '\1\2', 'g') AS definition
    FROM duckdb_functions()
    WHERE NOT internal AND function_type IN ('macro', 'table_macro')
    GROUP BY ALL
)
SELECT
    macro.database_name,
    macro.schema_name,
    macro.function_name,
    macro.kind,
    reference.definition IS NOT NULL AND (
        reference.definition = macro.definition
        OR macro.function_name = 'raremine_runs' AND contains(macro.definition, {{ record_prefix | literal }})
    ) AS is_shared
FROM macros AS macro
LEFT JOIN macros AS reference
    ON reference.database_name = 'temp'
    AND replace(reference.function_name, {{ reference_prefix | literal }}, 'raremine_') = macro.function_name
    AND starts_with(reference.function_name, {{ reference_prefix | literal }})
