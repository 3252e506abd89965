{# The one-sided Cochran-Mantel-Haenszel test, on a row with the `variance` of a count. #}

{# The z-score of a `deviation`, for which a low value is significant. As in R's mantelhaen.test, a
   deviation below 0.5 gets no continuity correction. Without variance, the p-value is 1. #}
{% macro z_score(deviation) -%}
CASE
    WHEN variance = 0 THEN 40
    WHEN abs({{ deviation }}) < 5e-1 THEN ({{ deviation }}) / sqrt(variance)
    ELSE (({{ deviation }}) - sign({{ deviation }}) * 5e-1) / sqrt(variance)
END
{%- endmacro %}

{# The logarithm of the standard normal distribution function, which cannot underflow. Near the mean
   it is a power series, and in the tails Laplace's continued fraction. #}
{% macro log_normal_cdf(z) -%}
{% set log_density = '(-%s * %s - ln(2 * pi())) / 2' % (z, z) %}
{% set log_tail %}{{ log_density }} - ln(list_reduce(generate_series(48, 1, -1)::DOUBLE[], lambda fraction, k: abs({{ z }}) + k / fraction, abs({{ z }}))){% endset %}
CASE
    WHEN {{ z }} < -3 THEN {{ log_tail }}
    WHEN {{ z }} > 9 THEN 0
    WHEN {{ z }} > 3 THEN ln(1 - exp({{ log_tail }}))
    ELSE ln(5e-1 + exp({{ log_density }}) * {{ z }} * list_reduce(generate_series(73, 3, -2)::DOUBLE[], lambda sum, k: 1 + sum * {{ z }} * {{ z }} / k, 1e0))
END
{%- endmacro %}
