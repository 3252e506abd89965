{# A table expression with one row per row of `cells` that has a class. #}
(
    SELECT cells.rowid, cells.* REPLACE (variants.class AS class)
    FROM {{ cells }} AS cells
    JOIN {{ variants }} AS variants ON variants.label_text = cells.class
)
