"""Looking for thousands of sequences at once, in time that grows only with the haystack."""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

LEAD = 8


class Needles:
    def __init__(self) -> None:
        self._by_lead: defaultdict[tuple[Hashable, ...], dict[bytes, str]] = defaultdict(dict)
        self._lead_sizes: set[int] = set()

    def add(self, needle: Sequence[Hashable], what: str) -> None:
        lead = tuple(needle[:LEAD])
        self._by_lead[lead].setdefault(_packed(needle), what)
        self._lead_sizes.add(len(lead))

    def find(self, haystack: Sequence[Hashable]) -> list[str]:
        return sorted({self._by_lead[lead][needle] for lead, needle in self._matches(haystack)})

    def forget(self, haystack: Sequence[Hashable]) -> None:
        """Drop the needles that `haystack` holds, which shows that they give nothing away."""
        for lead, needle in list(self._matches(haystack)):
            del self._by_lead[lead][needle]

    def _matches(
        self, haystack: Sequence[Hashable]
    ) -> Iterator[tuple[tuple[Hashable, ...], bytes]]:
        packed = b""
        for size in self._lead_sizes:
            windows = zip(*(haystack[start:] for start in range(size)), strict=False)
            for lead in set(filter(self._by_lead.__contains__, windows)):
                packed = packed or _packed(haystack)
                yield from ((lead, needle) for needle in self._by_lead[lead] if needle in packed)


def _packed(items: Sequence[Hashable]) -> bytes:
    return array("q", map(hash, items)).tobytes()
