{# One row with the number of merged items and an example, then the number of merely similar items and
   an example. The first example is a single letter, alone or after `column=`, if there is one. #}
SELECT
    count(*) FILTER (item_value <> canonical_value),
    min({'is_word': NOT regexp_matches(item_value, '(^|=)\pL$'), 'item_value': item_value, 'canonical_value': canonical_value}) FILTER (item_value <> canonical_value),
    count(*) FILTER (item_value = canonical_value),
    min([item_value, similar_value]) FILTER (item_value = canonical_value)
FROM {{ variants }}
