{# The parts of a distributed window, in DuckDB's dialect. See backends/spark/windows.py. #}

{# A partition key that is the same for all rows. The optimizer would remove a constant. #}
{% macro get_zero() -%}
least(spark_partition_id(), 0)
{%- endmacro %}

{# monotonically_increasing_id has the index of the row in its low 33 bits. #}
{% macro get_partition() -%}
(rowid >> 33)
{%- endmacro %}

{% macro add_row_indexes(table) -%}
(SELECT row_number() OVER (ORDER BY rowid ASC) - 1 AS raremine_index, * FROM {{ table }})
{%- endmacro %}

{% macro aggregate_table(function, call, table) -%}
(SELECT {{ call }} FROM {{ table }})
{%- endmacro %}

{# Combines a window's `local` value in a partition with the `total` of the preceding partitions. #}
{% macro add_preceding_total(function, local, total) -%}
{% if function == 'row_number' -%}
((rowid & {{ 2 ** 33 - 1 }}) + 1 + coalesce({{ total }}, 0))
{%- elif function in ('min', 'max') -%}
{{ 'least' if function == 'min' else 'greatest' }}({{ local }}, {{ total }})
{%- else -%}
coalesce({{ local }} + {{ total }}, {{ local }}, {{ total }})
{%- endif %}
{%- endmacro %}

{# A query whose join gives each row of `table` the `totals` of the partitions before its own. #}
{% macro join_totals(table, alias, totals) -%}
{% set partition_totals %}
SELECT {{ get_partition() }} AS partition_index
{%- for name, window in totals.items() %}, {{ {'row_number': 'count(*)', 'dense_rank': 'count(DISTINCT [(%s)])' % window['keys'] | join(', ')}.get(window.function, window.call) }} AS {{ name }}{% endfor %}

FROM {{ table }}
GROUP BY 1
{% endset %}
SELECT *
FROM {{ table }}
LEFT JOIN (
    SELECT later.partition_index AS raremine_window_partition
    {%- for name, window in totals.items() %}, {{ window.function if window.function in ('min', 'max') else 'sum' }}(earlier.{{ name }}) AS {{ name }}{% endfor %}

    FROM ({{ partition_totals }}) AS later
    JOIN ({{ partition_totals }}) AS earlier ON earlier.partition_index < later.partition_index
    GROUP BY 1
) AS {{ alias }} ON raremine_window_partition = {{ get_partition() }}
{%- endmacro %}
