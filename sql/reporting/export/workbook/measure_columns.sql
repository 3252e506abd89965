{# The one row has each column's maximum length in UTF-16 code units, as Excel counts it. #}
SELECT [{% for name in columns %}coalesce(max(length(regexp_replace({{ name | identifier }}::VARCHAR, '[\x{10000}-\x{10FFFF}]', '..', 'g'))), 0){{ ', ' if not loop.last }}{% endfor %}]
FROM {{ rows }}
