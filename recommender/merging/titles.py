"""The title rule: equal titles and years, and an author's surname in common."""

from collections import defaultdict

from recommender.records import Reference, Work
from recommender.spelling import surnames, title_key

# Titles such as "Editorial" recur without end. Past this many, one names nothing in particular.
_MOST_NAMESAKES = 200


class Titles:
    """The numbers of works by title and year."""

    def __init__(self) -> None:
        self._namesakes: defaultdict[str, list[tuple[int, tuple[str, ...]]]] = defaultdict(list)

    def add(self, number: int, work: Work | Reference) -> None:
        if key := _key(work):
            entry = (number, tuple(surnames(work.authors)))
            if len(self._namesakes[key]) < _MOST_NAMESAKES and entry not in self._namesakes[key]:
                self._namesakes[key].append(entry)

    def matches(self, work: Work | Reference) -> set[int]:
        namesakes = self._namesakes.get(_key(work))
        if not namesakes:
            return set()
        wanted = surnames(work.authors)
        return {number for number, names in namesakes if not wanted.isdisjoint(names)}


def _key(work: Work | Reference) -> str:
    title = title_key(work.title) if work.year and work.authors else ""
    return title and f"{work.year} {title}"
