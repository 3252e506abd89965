{# The hypergeometric distribution of a 2x2 table with the cells a_and_b, only_a, only_b and neither,
   the margins a and b, and the `deviation` of a_and_b from its mean. #}
{% set TABULATED_COUNT = 2048 %}

{# One row, with the `remainders` ln(x!) - (x ln(x) - x) from x = 0. Logarithms of factorials would
   cancel numerically, and leave five digits near a billion. In this form the large terms cancel
   analytically (after Loader). #}
{% macro select_stirling_remainders() -%}
{% set factorials = [1] %}
{% for i in range(2, 30) %}{{ factorials.append(factorials[-1] * i) or '' }}{% endfor %}
SELECT list_transform(generate_series(0, {{ TABULATED_COUNT - 1 }})::DOUBLE[], lambda x: CASE
    WHEN x = 0 THEN 0
    WHEN x < 30 THEN ln([{{ factorials | map('double') | join(', ') }}][x::INTEGER]) - x * ln(x) + x
    ELSE ln(2 * pi() * x) / 2 + (1e0 / 12 - (1e0 / 360 - (1e0 / 1260 - 1e0 / 1680 / x / x) / x / x) / x / x) / x
END) AS remainders
{%- endmacro %}

{% macro stirling_remainder(x) -%}
CASE WHEN {{ x }} < {{ TABULATED_COUNT }} THEN remainders[({{ x }})::INTEGER + 1] ELSE ln(2 * pi() * ({{ x }})) / 2 + 1e0 / 12 / ({{ x }}) END
{%- endmacro %}

{# x ln(x / mean) for a cell that is `deviation` above its mean. Near the mean, atanh preserves the
   digits that the ratio would lose. #}
{% macro divergence(x, deviation, mean) -%}
CASE
    WHEN {{ x }} = 0 THEN 0
    WHEN abs(deviation) < {{ x }} / 2e0 THEN 2 * {{ x }} * atanh({{ deviation }} / (2 * {{ x }} - ({{ deviation }})))
    ELSE {{ x }} * ln({{ x }} / ({{ mean }}))
END
{%- endmacro %}

{% macro log_probability(n) -%}
{% for x in ('a', 'b', n ~ ' - a', n ~ ' - b') %}
+ {{ stirling_remainder(x) }}
{% endfor %}
{% for x in (n, 'a_and_b', 'only_a', 'only_b', 'neither') %}
- {{ stirling_remainder(x ~ '::DOUBLE' if loop.first else x) }}
{% endfor %}
- {{ divergence('a_and_b', 'deviation', 'a * b / ' ~ n) }}
- {{ divergence('only_a', '-deviation', 'a * (' ~ n ~ ' - b) / ' ~ n) }}
- {{ divergence('only_b', '-deviation', '(' ~ n ~ ' - a) * b / ' ~ n) }}
- {{ divergence('neither', 'deviation', '(' ~ n ~ ' - a) * (' ~ n ~ ' - b) / ' ~ n) }}
{%- endmacro %}

{# Term `i` + 1 of the tail divided by term `i`. It is 0 at the end of the tail. #}
{% macro term_ratio(i) -%}
(only_a - {{ i }}) * (only_b - {{ i }}) / ((a_and_b + 1 + {{ i }}) * (neither + 1 + {{ i }}))
{%- endmacro %}

{# The number of terms after which they have fallen by the factor exp(-log_range). The ratios
   decrease, so k terms fall at least as far as k times the first ratio predicts. Ten standard
   deviations cover all but 1e-20 of a tail. #}
{% macro count_terms(n) -%}
least(
    only_a,
    only_b,
    log_range / -ln(least(greatest({{ term_ratio('0e0') }}, 1e-9), 1 - 1e-9)),
    10 * sqrt(a * b / {{ n }} * ({{ n }} - a) / {{ n }} * ({{ n }} - b) / {{ n }}) + 24
)::BIGINT
{%- endmacro %}

{# The sum of the tail divided by its first term, by Horner's rule from the last significant term. #}
{% macro relative_tail_sum(n) -%}
list_reduce(
    generate_series({{ count_terms(n) | indent }}, 0, -1)::DOUBLE[],
    lambda sum, i: 1 + {{ term_ratio('i') }} * sum,
    1e0
)
{%- endmacro %}

{# The rows of `tables_sql` with `log_p_value`, the logarithm of the probability that two independent
   sides with these counts have at least `count` transactions in common.

   The sum starts at the observed table and moves away from the mean, where the terms decrease
   quickly. For a count below the mean that is the other tail: the same sum with B's columns swapped.
   It is then subtracted from 1, so it needs only an absolute precision. A tail of few terms is summed
   directly on either side of the mean. #}
{% macro add_log_p_value(tables_sql, count, first_count, second_count, n) -%}
{% set integer = 'BIGINT' if n is number and n < 2 ** 31 else 'HUGEINT' %}
SELECT
    * EXCLUDE (is_direct, log_tail),
    CASE WHEN is_direct THEN least(log_tail, 0) ELSE ln(1 - exp(log_tail)) END AS log_p_value
FROM (
    SELECT
        * EXCLUDE (a, b, a_and_b, only_a, only_b, neither, log_first_term, log_range),
        log_first_term + CASE WHEN log_range <= 0 THEN 0 ELSE ln({{ relative_tail_sum(n) | indent(8) }}) END AS log_tail
    FROM (
        SELECT *, CASE WHEN is_direct THEN 36 ELSE 36 + log_first_term END AS log_range
        FROM (
            SELECT
                * EXCLUDE (deviation, remainders),
                {# At the least possible count, the other tail is empty. #}
                CASE WHEN only_a < 0 OR only_b < 0 THEN -700 ELSE 0
                {{ log_probability(n) | indent(16) }}
                END AS log_first_term
            FROM (
                SELECT
                    *,
                    a - a_and_b AS only_a,
                    b - a_and_b AS only_b,
                    {{ n }} - a - b + a_and_b AS neither,
                    (a_and_b::{{ integer }} * {{ n }} - a::{{ integer }} * b::{{ integer }})::DOUBLE / {{ n }} AS deviation
                FROM (
                    {# `a` is the smaller side, so that a rule and its converse get exactly the same value. #}
                    SELECT
                        *,
                        least({{ first_count }}, {{ second_count }})::DOUBLE AS a,
                        CASE WHEN is_direct THEN greatest({{ first_count }}, {{ second_count }}) ELSE {{ n }} - greatest({{ first_count }}, {{ second_count }}) END::DOUBLE AS b,
                        CASE WHEN is_direct THEN {{ count }} ELSE least({{ first_count }}, {{ second_count }}) - ({{ count }}) + 1 END::DOUBLE AS a_and_b
                    FROM (
                        SELECT *, ({{ count }})::{{ integer }} * {{ n }} > ({{ first_count }})::{{ integer }} * ({{ second_count }})
                            OR least({{ first_count }}, {{ second_count }}) - ({{ count }}) <= 12 AS is_direct
                        FROM (
                            {{ tables_sql | indent(28) }}
                        )
                    )
                )
            ), ({{ select_stirling_remainders() | indent(12) }})
        )
    )
)
{%- endmacro %}

{# Rounds to the 12 accurate digits, so that exactly 1 / 20 equals 0.05. Below 1e-11 the power of ten
   would not be exact. #}
{% macro round_p_value(p) -%}
CASE WHEN {{ p }} > 1e-11 THEN round({{ p }} * pow(10, 11 - floor(log10({{ p }})))) / pow(10, 11 - floor(log10({{ p }}))) ELSE {{ p }} END
{%- endmacro %}
