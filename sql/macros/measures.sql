{# The measures of a rule, from its three counts and the number of transactions `n`. Where possible,
   each is one division of integers, so a threshold and the column that it tests agree exactly.
   Products are HUGEINT and cannot overflow. #}

{% macro ratio(numerator, denominator) -%}
({{ numerator }})::DOUBLE / ({{ denominator }})::DOUBLE
{%- endmacro %}

{# A ratio whose denominator may be 0. It is then infinite, or NULL if the numerator is 0 too. #}
{% macro safe_ratio(numerator, denominator) -%}
CASE WHEN {{ denominator }} <> 0 THEN {{ ratio(numerator, denominator) }} WHEN {{ numerator }} > 0 THEN 'infinity'::DOUBLE END
{%- endmacro %}

{# The counts of the rule A => B, as in a 2x2 contingency table. #}
{% set a_and_b, a, b = 'support_count::HUGEINT', 'antecedent_count::HUGEINT', 'consequent_count::HUGEINT' %}
{% set only_a, only_b = '(antecedent_count - support_count)::HUGEINT', '(consequent_count - support_count)::HUGEINT' %}
{% set a_or_b = '(antecedent_count + consequent_count - support_count)' %}

{# The normal quantile of a 95% interval. #}
{% set z = 1.959963984540054 | double %}

{# n times the deviation of the count from its expected value under independence. #}
{% macro scaled_deviation(n) -%}
({{ a_and_b }} * {{ n }} - {{ a }} * {{ b }})
{%- endmacro %}

{# The product of the four margins. #}
{% macro margin_product(n) -%}
({{ a }} * ({{ n }} - {{ a }}))::DOUBLE * ({{ b }} * ({{ n }} - {{ b }}))::DOUBLE
{%- endmacro %}

{% macro support(n) -%}
{{ ratio('support_count', n) }}
{%- endmacro %}

{% macro confidence(count='support_count', antecedent_count='antecedent_count') -%}
{{ ratio(count, antecedent_count) }}
{%- endmacro %}

{% macro lift(n) -%}
{{ ratio(a_and_b ~ ' * ' ~ n, a ~ ' * ' ~ b) }}
{%- endmacro %}

{% macro leverage(n) -%}
{{ ratio(scaled_deviation(n), n ~ '::HUGEINT * ' ~ n) }}
{%- endmacro %}

{% macro conviction(n) -%}
CASE WHEN support_count = antecedent_count THEN 'infinity'::DOUBLE ELSE {{ ratio(a ~ ' * (' ~ n ~ ' - consequent_count)', only_a ~ ' * ' ~ n) }} END
{%- endmacro %}

{# The columns that every rule has, after its sides and its length. #}
{% macro rule_columns(n) -%}
support_count,
    {{ support(n) }} AS support,
    antecedent_count,
    consequent_count,
    {{ confidence() }} AS confidence,
    {{ lift(n) }} AS lift,
    {{ leverage(n) }} AS leverage,
    {{ conviction(n) }} AS conviction
{%- endmacro %}

{# The confidence minus that of a sub-rule. #}
{% macro improvement(subrule_count, subrule_antecedent_count) -%}
{{ ratio(a_and_b ~ ' * ' ~ subrule_antecedent_count ~ ' - ' ~ subrule_count ~ ' * ' ~ a, a ~ ' * ' ~ subrule_antecedent_count) }}
{%- endmacro %}

{# The lower bound of Wilson's 95% interval, in a form without cancellation. #}
{% macro confidence_lower_bound(n) -%}
{{ ratio('2 * ' ~ a_and_b ~ ' * ' ~ a_and_b, a) }} / (2 * support_count + {{ z }} * ({{ z }} + sqrt({{ z }} * {{ z }} + {{ ratio('4 * ' ~ a_and_b ~ ' * ' ~ only_a, a) }})))
{%- endmacro %}

{% macro kulczynski(n) -%}
{{ ratio(a_and_b ~ ' * (' ~ a ~ ' + ' ~ b ~ ')', '2 * ' ~ a ~ ' * ' ~ b) }}
{%- endmacro %}

{% macro imbalance(n) -%}
{{ ratio('abs(antecedent_count - consequent_count)', a_or_b) }}
{%- endmacro %}

{% macro cosine(n) -%}
sqrt({{ ratio(a_and_b ~ ' * ' ~ a_and_b, a ~ ' * ' ~ b) }})
{%- endmacro %}

{% macro jaccard(n) -%}
{{ ratio('support_count', a_or_b) }}
{%- endmacro %}

{% macro odds_ratio(n) -%}
{{ safe_ratio(a_and_b ~ ' * (' ~ n ~ ' - ' ~ a_or_b ~ ')', only_a ~ ' * ' ~ only_b) }}
{%- endmacro %}

{% macro relative_risk(n) -%}
{{ safe_ratio(a_and_b ~ ' * (' ~ n ~ ' - antecedent_count)', a ~ ' * ' ~ only_b) }}
{%- endmacro %}

{# A bound of the Wald interval of `estimate` on the log scale. `sign` is - or +. If a zero cell makes
   the estimate 0 or infinite, that is the bound on its own side, and the other bound is NULL. #}
{% macro wald_bound(estimate, variance, sign) -%}
CASE
    WHEN {{ estimate }} = {{ "0" if sign == '-' else "'infinity'::DOUBLE" }} THEN {{ estimate }}
    WHEN {{ estimate }} > 0 AND isfinite({{ estimate }}) THEN {{ estimate }} * exp({{ sign }}{{ z }} * sqrt({{ variance }}))
END
{%- endmacro %}

{# With a zero margin the odds ratio is undefined, and its interval has every value. #}
{% macro odds_ratio_bound(n, sign) -%}
{% set variance %}{% for cell in (a_and_b, only_a, only_b, '%s - %s' % (n, a_or_b)) %}{{ ratio(1, cell) }}{{ ' + ' if not loop.last }}{% endfor %}{% endset %}
CASE
    WHEN {{ odds_ratio(n) }} IS NULL THEN {{ "0" if sign == '-' else "'infinity'::DOUBLE" }}
    ELSE {{ wald_bound(odds_ratio(n), variance, sign) }}
END
{%- endmacro %}

{% macro relative_risk_bound(n, sign) -%}
{{ wald_bound(relative_risk(n), ratio(only_a, a_and_b ~ ' * ' ~ a) ~ ' + ' ~ ratio('%s - %s' % (n, a_or_b), '%s * (%s - antecedent_count)' % (only_b, n)), sign) }}
{%- endmacro %}

{% macro odds_ratio_lower_bound(n) %}{{ odds_ratio_bound(n, '-') }}{% endmacro %}
{% macro odds_ratio_upper_bound(n) %}{{ odds_ratio_bound(n, '+') }}{% endmacro %}
{% macro relative_risk_lower_bound(n) %}{{ relative_risk_bound(n, '-') }}{% endmacro %}
{% macro relative_risk_upper_bound(n) %}{{ relative_risk_bound(n, '+') }}{% endmacro %}

{% macro phi(n) -%}
{{ safe_ratio(scaled_deviation(n), 'sqrt(' ~ margin_product(n) ~ ')') }}
{%- endmacro %}

{% macro chi_squared(n) -%}
{{ safe_ratio(n ~ ' * pow(' ~ scaled_deviation(n) ~ '::DOUBLE, 2)', margin_product(n)) }}
{%- endmacro %}

{% macro zhang(n) -%}
{{ safe_ratio(scaled_deviation(n), 'greatest(' ~ a_and_b ~ ' * (' ~ n ~ ' - antecedent_count), ' ~ a ~ ' * ' ~ only_b ~ ')') }}
{%- endmacro %}

{% macro certainty(n) -%}
{{ safe_ratio(scaled_deviation(n), a ~ ' * (' ~ n ~ ' - consequent_count)') }}
{%- endmacro %}

{% macro added_value(n) -%}
{{ ratio(scaled_deviation(n), a ~ ' * ' ~ n) }}
{%- endmacro %}
