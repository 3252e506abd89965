"""Count thresholds that differ by group, since they are relative to each group's n."""

from typing import Self

from raremine_sql.thresholds import NO_MAXIMUM, Threshold


class GroupCount(int):
    """A count threshold that is a relative `support` of each group's n, and at most `cap`.

    As an integer, it is the threshold of the group in which most counts pass, and so a bound for
    all groups. `format_count` in macros/groups.sql renders that of a row's own group.
    """

    support: float
    cap: int
    # The threshold of the group in which fewest counts pass.
    strictest: int

    @classmethod
    def from_bounds(
        cls, loosest: int, strictest: int, support: float, cap: int = NO_MAXIMUM
    ) -> Self:
        count = cls(min(loosest, cap))
        count.support, count.cap, count.strictest = support, cap, min(strictest, cap)
        return count


def cap_count(count: int, cap: int) -> int:
    """Return the lower of `count` and `cap`, in each group."""
    if not isinstance(count, GroupCount):
        return min(count, cap)
    return GroupCount.from_bounds(count, count.strictest, count.support, min(count.cap, cap))


def get_strictest_count(count: int) -> int:
    return count.strictest if isinstance(count, GroupCount) else count


def compute_group_count(threshold: Threshold, min_size: int, max_size: int) -> int:
    """As `Threshold.to_count`, for groups of `min_size` to `max_size` transactions."""
    if not threshold.is_relative or min_size == max_size:
        return threshold.to_count(max_size)
    sizes = (min_size, max_size) if threshold.bound == "min" else (max_size, min_size)
    loosest, strictest = map(threshold.to_count, sizes)
    return GroupCount.from_bounds(loosest, strictest, threshold.value)
