{# One row per pattern that only one of two results has, with its support count in that result. #}
{% from 'incremental/macros.sql' import compare_columns %}
SELECT row_number() OVER () AS id, *
FROM (
{% for change, left_sql, right_sql in (('added', new_sql, old_sql), ('removed', old_sql, new_sql)) %}
    SELECT '{{ change }}' AS change, {% for name in group_columns | map('identifier') %}pattern.{{ name }}{{ '::VARCHAR' if as_text }} AS {{ name }}, {% endfor %}{% for name in item_columns %}{{ name }}{{ '::VARCHAR[]' if as_text }} AS {{ name }}, {% endfor %}support_count
    FROM ({{ left_sql }}) AS pattern
    ANTI JOIN ({{ right_sql }}) AS other ON {{ compare_columns('pattern', 'other', group_columns + item_columns, as_text) }}
    {{ 'UNION ALL' if loop.first }}
{% endfor %}
)
