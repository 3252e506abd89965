{# One row per combination of an item's flags and its negation's flags, with the number of such items.
   With classes, an item's marginal count is the sum over both: its count in the target class alone
   is a joint count. #}
{% from 'macros/groups.sql' import format_count %}
{% from 'macros/emerging.sql' import background_count, target_count %}
{% set marginal_count = target_count('support_count') ~ ' + ' ~ background_count('support_count') if is_weighted else 'support_count' %}
{% macro get_flag(column, default='false') %}{{ column if column in flag_columns else default }}{% endmacro %}
{% set is_frequent = 'false' if consequent_max_count is none else 'support_count >= ' ~ format_count(consequent_max_count) %}
{% set group = 'group_index, group_size, ' if is_grouped else '' %}
SELECT {{ group }}item_flags, negation_flags, count(*) AS item_count
FROM (
    SELECT
        {{ group }}max(CASE WHEN is_negated THEN 0 ELSE flags END) AS item_flags,
        max(CASE WHEN is_negated THEN flags ELSE 0 END) AS negation_flags
    FROM (
        SELECT
            {{ group }}item_value,
            is_negated,
            ({{ marginal_count }} >= {{ format_count(min_count) }} AND {{ marginal_count }} < {{ format_count(max_count) }} AND NOT {{ get_flag('is_excluded') }})::INTEGER * {{ flag_bits.ELIGIBLE }}
                + {{ get_flag('is_contained') }}::INTEGER * {{ flag_bits.CONTAINED }}
                + {{ get_flag('is_any_of') }}::INTEGER * {{ flag_bits.ANY_OF }}
                + {{ get_flag('is_antecedent', 'true') }}::INTEGER * {{ flag_bits.ANTECEDENT }}
                + ({{ get_flag('is_consequent', 'true') }} AND NOT {{ is_frequent }})::INTEGER * {{ flag_bits.CONSEQUENT }}
                + ({{ is_frequent }})::INTEGER * {{ flag_bits.FREQUENT }} AS flags
        FROM (
            {{ items_sql | indent(12) }}
        )
    )
    GROUP BY {{ group }}item_value
)
GROUP BY {{ group }}item_flags, negation_flags
