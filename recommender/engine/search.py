"""Finding a work by words of its title and its authors' names, as people really type them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import repeat
from string import ascii_lowercase
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from recommender.engine.arrays import Floats, Integers, Rows
from recommender.engine.ranking import top
from recommender.spelling import words

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MAX_QUERY_WORDS = 40
_WORD_BYTES = 24
_STORED_WORD = f"S{_WORD_BYTES + 1}"  # one spare byte, to bound a prefix from above
_SHORTEST_TYPO = 4
# How well a word of the work matches a word of the query.
_EXACT, _BEGINNING, _TYPO, _BEGINNING_WITH_TYPO = 1.0, 0.8, 0.6, 0.5
_REMEMBERED_WORDS = 10_000

Span = tuple[int, int, float]  # the first word, the one after the last, and how well they match


@dataclass(frozen=True)
class Search:
    """An inverted index. The vocabulary is sorted, so all words with one beginning are a span."""

    vocabulary: NDArray[np.bytes_]
    works: Rows
    prior: Floats  # in [0, 1): among equal matches, well-cited works come first
    lengths: Integers  # distinct words in each title

    @classmethod
    def of(
        cls, counts: "csr_array", terms: list[str], lengths: Integers, citations: Integers
    ) -> Self:
        vocabulary = _encoded(terms)
        order = vocabulary.argsort()
        prior = (1 - 1 / np.log(np.e + citations)).astype(np.float32)
        works = Rows.of(counts.T.tocsr()[order], weighted=False)
        return cls(vocabulary[order], works, prior, lengths)

    def find(self, query: str, count: int) -> list[int]:
        """The works that match most words of the query, if that is more than half of them."""
        typed = words(query)[:MAX_QUERY_WORDS]
        wanted = dict.fromkeys(typed)
        quality = np.zeros(len(self.prior), np.float32)
        matched = np.zeros(len(self.prior), np.uint8)
        for word in wanted:
            match = self._match(word, unfinished=word == typed[-1])
            quality += match
            matched += match > 0
        most = int(matched.max())
        if 2 * most <= len(wanted):
            return []
        found = (matched == most).nonzero()[0]
        # A query that spells out the whole title outranks a longer title that contains it.
        whole_title = (self.lengths[found] == most) & (quality[found] == most)
        scores = quality[found] + 0.1 * whole_title + 0.1 * self.prior[found]
        return found[top(scores, count).works].tolist()

    def _match(self, word: str, *, unfinished: bool) -> Floats:
        """How well each work matches one word. Better kinds of match overwrite worse ones."""
        match = np.zeros(len(self.prior), np.float32)
        for first, end, quality in self._spans(word, unfinished):
            match[self.works.span(first, end)] = quality
        return match

    @cached_property
    def _spans(self) -> Callable[[str, bool], list[Span]]:
        """The vocabulary's matches for a word, worst first. Remembered, as words recur."""

        @lru_cache(maxsize=_REMEMBERED_WORDS)
        def spans(word: str, unfinished: bool) -> list[Span]:
            typed = _encoded([word])
            typos = _encoded(_one_edit_from(word) if len(word) >= _SHORTEST_TYPO else [])
            kinds = [
                (typos, _BEGINNING_WITH_TYPO, unfinished and len(word) > _SHORTEST_TYPO),
                (typos, _TYPO, True),
                (typed, _BEGINNING, unfinished),
                (typed, _EXACT, True),
            ]
            return [
                span
                for spellings, kind, applies in kinds
                if applies
                for span in self._look_up(spellings, kind)
            ]

        return spans

    def _look_up(self, lowest: NDArray[np.bytes_], quality: float) -> list[Span]:
        is_beginning = quality in (_BEGINNING, _BEGINNING_WITH_TYPO)
        highest = np.char.add(lowest, b"\xff").astype(_STORED_WORD) if is_beginning else lowest
        firsts = self.vocabulary.searchsorted(lowest)
        ends = self.vocabulary.searchsorted(highest, side="right")
        present = ends > firsts
        return list(zip(firsts[present].tolist(), ends[present].tolist(), repeat(quality)))


def _encoded(terms: list[str]) -> NDArray[np.bytes_]:
    return np.array([term.encode()[:_WORD_BYTES] for term in terms], _STORED_WORD)


def _one_edit_from(word: str) -> list[str]:
    """The word with one letter left out, added, changed, or swapped with the next."""
    word = word[:_WORD_BYTES]
    letters = set(ascii_lowercase) | set(word)
    edits: set[str] = set()
    for cut in range(len(word) + 1):
        head, tail, rest = word[:cut], word[cut:], word[cut + 1 :]
        edits.update((head + rest, head + tail[1:2] + tail[:1] + tail[2:]))
        edits.update([head + letter + end for end in (tail, rest) for letter in letters])
    return list(edits)
