{# A row is the last point of a curve in one grid cell, on one side of `threshold`. #}
SELECT threshold, false_alarm_rate, recall, precision
FROM ({{ curve }})
QUALIFY row_number() OVER (
    PARTITION BY floor(false_alarm_rate * {{ resolution }}), floor(recall * {{ resolution }}), floor(precision * {{ resolution }}), threshold >= {{ threshold | double }}
    ORDER BY threshold ASC
) = 1
ORDER BY threshold DESC
