{# One row per candidate that may be a generator: an itemset with a lower count than each subset.
   Itemsets up to `exempt_length` are not tested, since they lead to the branch of the search that
   has the generators.
   As one CASE, the test stays above the joins, where it does not distort cardinality estimates. #}
SELECT *
FROM (
    {{ candidates_sql | indent }}
)
WHERE CASE WHEN length <= {{ exempt_length }} THEN true ELSE support_count < {{ 'least(parent_support_count, sibling_support_count)' if has_sibling_count else 'parent_support_count' }} END
