{# One row per sequence of `source`, with its score. Users run this query elsewhere, so it references only
   `source`. The `scorecard` has one pattern per item, in the order of the codes of list_terms.sql. #}
{% import 'tasks/scoring/macros/portable/dialect.sql' as sql %}
{% from 'tasks/scoring/macros/field_values.sql' import parse_field, parse_timestamp, quote_value %}
{% from 'tasks/scoring/macros/portable/timestamps.sql' import parse_cell %}
{% from 'tasks/scoring/macros/scorecard.sql' import get_group_key, select_key %}
{% set dialect, schema = scorecard.dialect, scorecard.schema %}
{% set key_count = schema.keys | length or 1 %}
{% macro list_keys(prefix='') -%}
{% for index in range(key_count) %}{{ prefix }}raremine_key_{{ loop.index }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}
{% macro join_keys(left, right) -%}
{% for index in range(key_count) %}{{ left }}.raremine_key_{{ loop.index }} = {{ right }}.raremine_key_{{ loop.index }}{{ ' AND ' if not loop.last }}{% endfor %}
{%- endmacro %}
{% macro quote_weight(weight) %}{{ sql.to_double(weight | number, dialect) }}{% endmacro %}
{% macro parse_step() -%}
{% set cell = 'source.' ~ sql.quote_name(order.name, dialect) %}
{% if order_field -%}
{{ parse_cell(cell, order_field, scorecard) if scorecard.is_portable else parse_timestamp(cell, order_field, schema) }}
{%- elif order.kind in ('float', 'double') -%}
{{ sql.to_double(cell, dialect) }}
{%- elif order.is_number -%}
CAST(nullif(trim({{ sql.to_text(cell, dialect) if scorecard.is_portable else cell ~ '::VARCHAR' }}), '') AS DECIMAL(38, 18))
{%- elif order.kind == 'varchar' -%}
nullif({{ sql.to_text(cell, dialect) if scorecard.is_portable else cell ~ '::VARCHAR COLLATE C' }}, '')
{%- else -%}
{{ cell }}
{%- endif %}
{%- endmacro %}
{% set item = parse_field(scorecard.fields[0], scorecard) %}
WITH raremine_items(item, code, weight) AS (VALUES
{% for pattern in scorecard.patterns %}
    ({{ quote_value(pattern.items[0], scorecard) }}, {{ loop.index }}, {{ quote_weight(pattern.weight) }}){{ ',' if not loop.last }}
{% endfor %}
),
raremine_pairs(first_code, second_code, order_weight, weight) AS (VALUES
{% for first, second, order_weight, weight in pairs or [(0, 0, 0.0, 0.0)] %}
    ({{ first }}, {{ second }}, {{ quote_weight(order_weight) }}, {{ quote_weight(weight) }}){{ ',' if not loop.last }}
{% endfor %}
),
{% if schema.keys %}
raremine_events AS (
    SELECT * FROM (
        SELECT
{% for column in schema.keys %}
            source.{{ sql.quote_name(column.name, dialect) }}, {{ get_group_key(scorecard, column) }} AS raremine_key_{{ loop.index }},
{% endfor %}
            {{ 'unnest(%s || [NULL])' % item if schema.has_multiple_items else item }} AS raremine_item,
            {{ parse_step() }} AS raremine_step
        FROM {{ source }} AS source {{ sql.prevent_inlining(dialect) }}
    ) AS source
    WHERE raremine_step IS NOT NULL{% for _ in schema.keys %} AND raremine_key_{{ loop.index }} IS NOT NULL{% endfor %}

),
raremine_sequences AS (
    SELECT {{ list_keys() }}{% for column in schema.keys %}, {{ select_key(scorecard, column) if scorecard.is_portable else 'raremine_key_%d' % loop.index }} AS raremine_name_{{ loop.index }}{% endfor %}

    FROM raremine_events AS source
    GROUP BY {{ list_keys() }}{% for column in schema.keys if scorecard.is_portable %}, {{ get_group_key(scorecard, column) }}{% endfor %}

),
{% else %}
{% set cell = schema.item.name | identifier %}
raremine_sequences AS MATERIALIZED (SELECT *, row_number() OVER () AS raremine_key_1 FROM {{ source }}),
raremine_events AS (
{% if has_nested_steps %}
    SELECT raremine_key_1, unnest({{ item }}) AS raremine_item, raremine_step
    FROM (SELECT raremine_key_1, unnest({{ cell }}) AS {{ cell }}, generate_subscripts({{ cell }}, 1) AS raremine_step FROM raremine_sequences) AS source
{% else %}
    SELECT raremine_key_1, unnest(items) AS raremine_item, generate_subscripts(items, 1) AS raremine_step
    FROM (SELECT raremine_key_1, {{ item }} AS items FROM raremine_sequences AS source)
{% endif %}
),
{% endif %}
raremine_spans AS (
    SELECT span.*, known.code, coalesce(known.weight, {{ quote_weight(unseen_weight) }}) AS weight
    FROM (
        SELECT {{ list_keys() }}, raremine_item, min(raremine_step) AS first_step, max(raremine_step) AS last_step
        FROM raremine_events
        WHERE raremine_item <> ''
        GROUP BY {{ list_keys() }}, raremine_item
    ) AS span
    LEFT JOIN raremine_items AS known ON known.item = span.raremine_item
),
raremine_totals AS (
    SELECT {{ list_keys() }}, sum(weight) AS weight
    FROM (
        SELECT {{ list_keys() }}, weight FROM raremine_spans
        UNION ALL
        SELECT {{ list_keys('earlier.') }}, pair.weight + CASE WHEN earlier.first_step < later.last_step THEN pair.order_weight ELSE 0 END
        FROM raremine_spans AS earlier
        {{ 'CROSS ' if dialect == 'sqlite' }}JOIN raremine_spans AS later ON {{ join_keys('later', 'earlier') }}
        {{ 'CROSS ' if dialect == 'sqlite' }}JOIN raremine_pairs AS pair ON pair.first_code = earlier.code AND pair.second_code = later.code
    ) AS terms
    GROUP BY {{ list_keys() }}
)
SELECT
{% for column in schema.keys %}
    source.raremine_name_{{ loop.index }} AS {{ sql.quote_name(column.name, dialect) }},
{% else %}
    source.* EXCLUDE (raremine_key_1),
{% endfor %}
    {{ quote_weight(scorecard.intercepts[0]) }} + coalesce(total.weight, 0) AS {{ scorecard.margin_columns[0] }}
FROM raremine_sequences AS source
LEFT JOIN raremine_totals AS total ON {{ join_keys('total', 'source') }}
