{# A row is the pattern with the highest `color_column` in one grid cell. The highest are drawn last. #}
{% from 'reporting/charts/overview/queries.sql' import describe_patterns %}
{% macro compute_cell_index(value) %}floor(70 * ({{ value }} - min({{ value }}) OVER ()) / (max({{ value }}) OVER () - min({{ value }}) OVER () + 1e-12)){% endmacro %}
SELECT * EXCLUDE (x_index, y_index)
FROM (
    SELECT *, {{ compute_cell_index('ln(support)' if x_column == 'support' else x_column) }} AS x_index, {{ compute_cell_index(y_column) }} AS y_index
    FROM ({{ describe_patterns(sample, columns, [x_column, y_column, color_column], is_sequential) }})
)
QUALIFY row_number() OVER (PARTITION BY x_index, y_index ORDER BY {{ color_column }} DESC, rank ASC) = 1
ORDER BY {{ color_column }} ASC, rank DESC
