{# One row per row of a file, as text, since files may differ in their column types. #}
SELECT {% for name, source_name, is_list in columns %}{{ source_name | identifier }}::VARCHAR{{ '[]' if is_list }} AS {{ name | identifier }}{{ ', ' if not loop.last }}{% endfor %}

FROM {{ source }}
