{% macro apply_weights(digests, weights) -%}
SELECT digests.* REPLACE (weight AS copies) FROM {{ digests }} AS digests JOIN {{ weights }} USING (tid)
{%- endmacro %}
