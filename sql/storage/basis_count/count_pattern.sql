{# One row, with the support count of a pattern, or NULL if the pattern is infrequent.

   A `term` is a signed pattern, encoded as two bit strings over the requested items: `item_mask`
   has its items, and `negated_mask` those that are negated. Flipping the negation of one item gives
       count(term) = count(term without the item) - count(term with the item flipped)
   and doing so for each item that differs from a stored contingency cell ends at that cell. The
   shorter terms are expanded recursively. Zero cells add nothing, so the result is the sum over the
   main cells. #}
{% from 'macros/text.sql' import parse_item %}
{% macro encode_mask(list) -%}
(array_to_string(list_transform(item_values, lambda item_value: list_contains({{ list }}, item_value)::INTEGER), '') || '0')::BIT
{%- endmacro %}
{# Items are compared as bytes, so that the caller's default collation has no effect. #}
{% macro encode_bytes(list) %}list_transform({{ list }}, lambda item: encode(item::VARCHAR)){% endmacro %}
{# Replaces each name by the text of the stored item with that value, as 0.0 and -0.0 are one item. #}
{% macro resolve_names(list) -%}
list_transform({{ list }}, lambda name: coalesce(CASE WHEN typeof(sample_item) <> 'VARCHAR' THEN stored_items[list_position(stored_items, {{ parse_item('name', 'sample_item') }})]::VARCHAR END, name))
{%- endmacro %}
{% set first_item = 'encode(basis.items[1]::VARCHAR)' %}
WITH RECURSIVE request AS MATERIALIZED (
    SELECT {{ encode_bytes(resolve_names('positive_names')) }} AS positive_names, {{ encode_bytes(resolve_names('negated_names')) }} AS negated_names
    FROM (SELECT coalesce({{ items }}::VARCHAR[], []) AS positive_names, coalesce({{ negated }}::VARCHAR[], []) AS negated_names),
        (SELECT list(basis.items[1]) AS stored_items, any_value(basis.items[1]) AS sample_item FROM {{ basis }} AS basis WHERE len(basis.items) = 1)
),
pattern AS MATERIALIZED (
    SELECT
        coalesce(list({{ first_item }}), []) AS item_values,
        coalesce(list({{ first_item }}) FILTER (list_contains(negated_names, {{ first_item }})), []) AS negated_values
    FROM {{ basis }} AS basis, request
    WHERE len(basis.items) = 1 AND list_contains(positive_names || negated_names, {{ first_item }})
),
entry AS MATERIALIZED (
    SELECT kind, support_count, {{ encode_mask('entry_items') }} AS item_mask, {{ encode_mask('entry_negated') }} AS negated_mask
    FROM (
        SELECT kind, support_count, item_values, {{ encode_bytes('basis.items') }} AS entry_items, {{ encode_bytes('basis.negated') }} AS entry_negated
        FROM {{ basis }} AS basis, pattern
        WHERE len(basis.items) = 0 OR list_contains(item_values, {{ first_item }})
    )
    WHERE list_has_all(item_values, entry_items)
),
term(item_mask, negated_mask, sign) AS (
    SELECT {{ encode_mask('item_values') }}, {{ encode_mask('negated_values') }}, 1::HUGEINT
    FROM pattern
    WHERE NOT EXISTS (SELECT 1 FROM entry WHERE kind = 'infrequent')
    UNION ALL
    SELECT set_bit(item_mask, bit_index, 0), set_bit(xor(negated_mask, flipped_mask), bit_index, 0), sum(sign * (1 - 2 * (bit_count(flipped_mask) % 2)))
    FROM (
        SELECT item_mask, negated_mask, sign, bit_index, difference_mask & ~(~xor(item_mask, item_mask) >> bit_index) AS flipped_mask
        FROM (
            SELECT *, unnest(list_filter(range(bit_length(difference_mask))::INTEGER[], lambda i: get_bit(difference_mask, i) = 1)) AS bit_index
            FROM (
                {# The nearest zero cell gives the fewest terms. A term without one is a main cell. #}
                SELECT
                    term.item_mask,
                    term.negated_mask,
                    term.sign,
                    coalesce(arg_min(xor(term.negated_mask & zero.item_mask, zero.negated_mask), bit_count(xor(term.negated_mask & zero.item_mask, zero.negated_mask))), term.negated_mask) AS difference_mask
                FROM term
                LEFT JOIN (SELECT * FROM entry WHERE kind = 'zero') AS zero ON zero.item_mask & term.item_mask = zero.item_mask
                GROUP BY term.item_mask, term.negated_mask, term.sign
            )
        )
    )
    GROUP BY 1, 2
),
total AS (
    SELECT sum(sign * (1 - 2 * (bit_count(term.negated_mask) % 2)) * support_count)::BIGINT AS support_count
    FROM term
    JOIN entry ON entry.item_mask = term.item_mask AND entry.kind = 'main'
)
SELECT
    CASE
{% if as_macro %}
        {# A macro resolves its table in the caller's database, which may have another of that name. #}
        WHEN NOT EXISTS (
            SELECT 1 FROM duckdb_tables()
            WHERE database_name IN (current_database(), 'temp') AND table_name = {{ table_name | literal }} AND contains(concat(comment, sql), {{ run_id | literal }})
        ) THEN error('This macro needs its own basis. USE the database that contains it.')
{% endif %}
{% if has_items %}
        WHEN len(item_values) < len(list_distinct(positive_names || negated_names))
            THEN error('The basis has no item ' || decode(list_filter(positive_names || negated_names, lambda name: NOT list_contains(item_values, name))[1]))
{% endif %}
{% if max_length is not none %}
        WHEN len(item_values) > {{ max_length }} THEN error('The basis stops at max_length={{ max_length }}.')
{% endif %}
        WHEN support_count >= {{ min_count }} AND NOT list_has_any(positive_names, negated_names) THEN support_count
    END
FROM total, pattern, request
