{# One row, with the flags of the storage classes in each column. Numbers sort before text and text
   before blobs, so comparisons find those classes. #}
SELECT
{% for index in range(1, column_count + 1) %}
{% set value = 'column_' ~ index %}
    coalesce(sum(DISTINCT CASE
        WHEN {{ value }} >= x'' THEN {{ flags.BLOB.value }}
        WHEN {{ value }} >= '' THEN {{ flags.TEXT.value }}
        WHEN typeof({{ value }}) = 'real' THEN {{ flags.REAL.value }}
        WHEN {{ value }} BETWEEN -{{ 2 ** 53 }} AND {{ 2 ** 53 }} THEN {{ flags.INTEGER.value }}
        WHEN {{ value }} IS NOT NULL THEN {{ flags.LARGE_INTEGER.value }}
    END), 0){{ ',' if not loop.last }}
{% endfor %}
FROM staging.copied_rows
