{# One row per UTC offset of `time_zone`, with the Unix time from which it applies, in seconds and
   in order. Each transition from 1800 to 2100 is located to a day, and then narrowed to a second. #}
{% macro get_offset(seconds) -%}
(epoch(timezone({{ time_zone | literal }}, to_timestamp({{ seconds }})))::BIGINT - ({{ seconds }}))
{%- endmacro %}
{% set min_seconds, max_seconds = -5364662400, 4133980800 %}
WITH step_0 AS (SELECT {{ min_seconds }} AS start_seconds)
{% for width, step in [(max_seconds - min_seconds, 86400), (86400, 1800), (1800, 60), (60, 1)] %}
, step_{{ loop.index }} AS MATERIALIZED (
    SELECT seconds AS start_seconds
    FROM (SELECT start_seconds + range AS seconds FROM step_{{ loop.index0 }}, range(0, {{ width }}, {{ step }}))
    WHERE {{ get_offset('seconds') }} <> {{ get_offset('seconds + ' ~ step) }}
)
{% endfor %}
SELECT start_seconds + 1, {{ get_offset('start_seconds + 1') }}
FROM (FROM step_0 UNION ALL FROM step_4)
ORDER BY start_seconds ASC
