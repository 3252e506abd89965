{# A weighted count has the target count in its high 32 bits and the background count in its low 32
   bits. See patterns/families/emerging.py. #}
{% from 'macros/measures.sql' import safe_ratio %}

{% macro target_count(count) -%}
({{ count }} >> 32)
{%- endmacro %}

{% macro background_count(count) -%}
({{ count }} & 4294967295)
{%- endmacro %}

{% macro growth_rate(target, background, partition) -%}
{{ safe_ratio(target ~ '::BIGINT * ' ~ partition.others, background ~ '::BIGINT * ' ~ partition.target) }}
{%- endmacro %}
