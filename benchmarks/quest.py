"""Generates seeded baskets in the style of IBM's Quest generator (Agrawal and Srikant, 1994).

Large inputs are generated, because copies of one file would merge into weighted rows and favour
raremine. A basket is the union of a few patterns from a shared pool, with some items dropped.
"""

import numpy as np
import pyarrow as pa


def generate_baskets(
    transaction_count,
    *,
    item_count=1000,
    basket_length=10,
    pattern_length=4,
    pattern_count=2000,
    seed=0,
    partition_index=0,
):
    """Return a long table (tid, item). `basket_length` and `pattern_length` are approximate means.

    Each `partition_index` gives different transactions from the same pattern pool.
    """
    rng = np.random.default_rng(seed)
    pool = _generate_pattern_pool(rng, item_count, pattern_length, pattern_count)
    lengths = np.array([len(pattern) for pattern in pool])
    start_indexes, pool_items = np.cumsum(lengths) - lengths, np.concatenate(pool)
    weights = rng.exponential(size=pattern_count)
    weights /= weights.sum()
    retention_rates = np.clip(rng.normal(0.75, 0.1, pattern_count), 0.3, 1)

    rng = np.random.default_rng([seed, partition_index]) if partition_index else rng
    mean_sample_count = basket_length / (weights * lengths * retention_rates).sum()
    sample_counts = 1 + rng.poisson(max(mean_sample_count - 1, 0), transaction_count)
    samples = rng.choice(pattern_count, sample_counts.sum(), p=weights)

    # One row per item of each sampled pattern.
    sizes = lengths[samples]
    tids = np.repeat(np.repeat(np.arange(transaction_count), sample_counts), sizes)
    offsets = np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    items = pool_items[np.repeat(start_indexes[samples], sizes) + offsets]
    is_retained = rng.random(len(items)) < np.repeat(retention_rates[samples], sizes)
    keys = np.unique(tids[is_retained] * item_count + items[is_retained])
    tids, items = np.divmod(keys, item_count)
    return pa.table({"tid": tids + partition_index * transaction_count, "item": items})


def _generate_pattern_pool(rng, item_count, mean_length, pattern_count):
    """Each pattern shares some items with the previous one, to model correlated purchases."""
    pool = [np.array([], dtype=np.int64)]
    for length in 1 + rng.poisson(mean_length - 1, pattern_count):
        shared_count = min(round(length * min(rng.exponential(0.5), 1)), len(pool[-1]))
        shared_items = rng.choice(pool[-1], shared_count, replace=False)
        pool.append(np.union1d(shared_items, rng.integers(item_count, size=length - shared_count)))
    return pool[1:]
