{# The number of candidates to recount, and the largest increase among the other uncached ones. #}
{% macro summarize_lookups(lookups) -%}
SELECT count(*) FILTER (needs_recount), coalesce(max(delta_count) FILTER (new_count IS NULL AND NOT needs_recount), 0) FROM {{ lookups }}
{%- endmacro %}

{# The approximate number of tidset bitmap words that a recount of `candidates` reads. #}
{% macro estimate_recount_cost(candidates, transaction_count, target_weight) -%}
SELECT sum(least(rarest_count, {{ transaction_count }} // 63) // {{ target_weight }} + 1) FROM {{ candidates }}
{%- endmacro %}
