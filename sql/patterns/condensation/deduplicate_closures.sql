{# One row per distinct closure. With `only_maximal`, it has one of its generators, and
   closures that are already known not to be maximal are omitted. #}
{% import 'macros/bits.sql' as bits %}
SELECT
    {{ bits.mask_columns('shared', word_count) }},
{% if is_grouped %}
    closure_group,
{% endif %}
{% if has_overflow %}
    overflow_items,
{% endif %}
{% if only_maximal %}
    min(id) AS id,
    arg_min(item_indexes, id) AS generator,
{% endif %}
    support_count
FROM (
    {{ generators_sql | indent }}
)
GROUP BY ALL
{% if only_maximal %}
HAVING NOT bool_or(is_extended)
{% endif %}
