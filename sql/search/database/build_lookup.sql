{# One row, with a list of the item values and a list per attribute, all indexed by `item_index`. #}
SELECT
    list(item_value ORDER BY item_index ASC) AS item_values{% for attribute in attributes %},
    list({{ attribute }} ORDER BY item_index ASC) AS {{ attribute }}_at{% endfor %}

FROM {{ items }}
