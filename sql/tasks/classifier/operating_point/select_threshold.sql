{# One row with the midpoint between the lowest flagged score and the next, or no row if `metric`
   cannot reach `value`. Without a `metric`, the F-measure is maximized. #}
SELECT midpoint
FROM (SELECT *, (threshold + lead(threshold, 1, threshold - 2) OVER (ORDER BY threshold DESC)) / 2 AS midpoint FROM {{ curve }})
{% if metric == 'recall' %}
WHERE recall >= {{ value | double }}{{ ' AND (midpoint <= ' ~ bound | double ~ ' OR false_alarm_rate = 1 AND recall = 1)' if bound is not none }}
ORDER BY threshold DESC
{% elif metric %}
WHERE {{ metric }} {{ '>=' if metric == 'precision' else '<=' }} {{ value | double }}{{ ' AND threshold >= ' ~ bound | double if bound is not none }}
ORDER BY recall DESC, threshold DESC
{% else %}
ORDER BY f_measure DESC, threshold DESC
{% endif %}
LIMIT 1
