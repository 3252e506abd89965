{# One row per line of a JSON Lines file, or element of a JSON array. Type detection reads every row,
   so that no key is missed, and never parses text as dates. With over `max_key_count` keys, a row
   is one map. #}
SELECT *
FROM read_json(
    {{ path | file }},
    sample_size = -1, map_inference_threshold = {{ max_key_count }}, field_appearance_threshold = 0,
    dateformat = 'never %Y', timestampformat = 'never %Y', compression = 'uncompressed', hive_partitioning = false
)
