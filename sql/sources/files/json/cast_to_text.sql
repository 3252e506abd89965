{# One row per row of a JSON file. Values of mixed types become unquoted text. #}
SELECT
{% for name, type in types.items() %}
{% set column = name | identifier %}
    {{ column ~ " ->> '$'" if type == 'JSON' else 'list_transform(' ~ column ~ ", lambda item: (item ->> '$'))" if type == 'JSON[]' else column }} AS {{ column }}{{ ',' if not loop.last }}
{% endfor %}
FROM {{ rows }}
