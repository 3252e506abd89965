{# The one row lists the `columns` that contain an integer too long for DECIMAL(38, 0). #}
SELECT [{% for name in columns %}any_value({{ name | literal }}) FILTER (regexp_matches({{ name | identifier }}::VARCHAR, '\d{39}')){{ ', ' if not loop.last }}{% endfor %}]
FROM (
{{ query }}
)
