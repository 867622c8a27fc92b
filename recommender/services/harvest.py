"""Which works to take from OpenAlex for a library."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

from recommender.merging.titles import Titles
from recommender.messages import gettext as _
from recommender.progress import Progress
from recommender.readers import openalex
from recommender.readers.base import attempt
from recommender.records import Paper, Remark
from recommender.services.openalex import OpenAlex, Work
from recommender.spelling import as_doi


@dataclass(frozen=True)
class Harvest:
    search: str = ""
    topic: str = ""
    journal: str = ""
    dois: Sequence[str] = ()
    to_fill: Sequence[Paper] = ()
    limit: int = 2000
    cited: int = 0  # also take this many of the works that those cite most
    notes: list[Remark] = field(default_factory=list)

    def works(self, service: OpenAlex, progress: Progress) -> Iterator[Work]:
        taken: set[str] = set()
        citations: Counter[str] = Counter()

        def new(works: Iterable[Work]) -> Iterator[Work]:
            for work in works:
                progress(_("Fetching from OpenAlex"), len(taken), 0)
                if work["id"] not in taken:
                    taken.add(work["id"])
                    citations.update(work.get("referenced_works") or ())
                    yield work

        yield from new(
            chain(self._matching(service), self._by_doi(service), self._by_title(service))
        )
        outside = [
            openalex.short_id(key) for key, _count in citations.most_common() if key not in taken
        ]
        yield from new(service.works_with("openalex", outside[: self.cited]))

    def _matching(self, service: OpenAlex) -> Iterator[Work]:
        filters = []
        for name, entity, path in (
            (self.topic, "topics", "topics.id"),
            (self.journal, "sources", "primary_location.source.id"),
        ):
            if name:
                key, known_as = service.identify(entity, name)
                self.notes.append(Remark(name, f"OpenAlex: {key} ({known_as})"))
                filters.append(f"{path}:{key}")
        query = {"search": self.search} if self.search else {"sort": "cited_by_count:desc"}
        if filters or self.search:
            yield from service.works(
                self.limit, **query, **({"filter": ",".join(filters)} if filters else {})
            )

    def _by_doi(self, service: OpenAlex) -> Iterator[Work]:
        missing = dict.fromkeys([*self.dois, *(paper.doi for paper in self.to_fill if paper.doi)])
        for work in service.works_with("doi", list(missing)):
            missing.pop(as_doi(work.get("doi") or ""), None)
            yield work
        self.notes.extend(Remark(doi, _("OpenAlex does not know it.")) for doi in missing)

    def _by_title(self, service: OpenAlex) -> Iterator[Work]:
        """For papers with no DOI. Only one work that meets the title rule will do."""
        for paper in self.to_fill:
            if not paper.doi:
                titles = Titles()
                titles.add(0, paper)
                read = (
                    (work, attempt(openalex.read, work)) for work in service.titled(paper.title)
                )
                fitting = [
                    work
                    for work, other in read
                    if isinstance(other, Paper) and titles.matches(other)
                ]
                if len(fitting) == 1:
                    yield fitting[0]
                else:
                    self.notes.append(Remark(paper.title, _("OpenAlex does not know it.")))
