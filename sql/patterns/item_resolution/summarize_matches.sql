{# One row with the number of items in `containing` and in `consequent`, whether an option requires a negated item, and
   the option and name of an unknown item, if any. #}
SELECT
    count(DISTINCT (item_value, is_negated)) FILTER (option = 'containing'),
    count(DISTINCT (item_value, is_negated)) FILTER (option = 'consequent'),
    coalesce(bool_or(is_negated AND option <> 'excluding'), false),
    arg_min(option, name) FILTER (item_value IS NULL),
    min(name) FILTER (item_value IS NULL)
FROM {{ matches }}
