"""Build a library from OpenAlex, or fill in the references and abstracts that one lacks."""

import os
import re
import shutil
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.conf import settings

from recommender import jobs, libraries
from recommender.management.base import ProductCommand, natural, positive
from recommender.management.commands.import_papers import describe_import
from recommender.messages import UserError
from recommender.models import Library
from recommender.names import check_name
from recommender.native_files import write_records
from recommender.readers.files import single_source
from recommender.records import Paper, decode_paper, encode
from recommender.services.harvest import Harvest
from recommender.services.openalex import URL, OpenAlex
from recommender.spelling import doi_in


class Command(ProductCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--library", required=True, help="made if it does not exist")
        add("--search", default="", help="works that match these words")
        add("--topic", default="", help="a topic's name or id")
        add("--journal", default="", help="a journal's name, ISSN or id")
        add("--dois", type=Path, metavar="FILE", help="any text file with DOIs in it")
        add("--fill", action="store_true", help="complete the papers that the library has")
        add("--limit", type=positive, default=2000, help="works from a search, topic or journal")
        add(
            "--cited",
            type=natural,
            default=0,
            metavar="N",
            help="add the N works that they cite most",
        )

    def run(
        self, library: str, dois: Path | None, fill: bool, **options: Any
    ) -> libraries.ImportReport:
        check_name(library)
        asked = {name: options[name] for name in ("search", "topic", "journal")}
        if not (dois or fill or any(asked.values())):
            raise UserError("Say what to fetch: --search, --topic, --journal, --dois or --fill.")
        harvest = Harvest(
            **asked,
            dois=_dois_in(dois) if dois else (),
            to_fill=_incomplete(library) if fill else (),
            limit=options["limit"],
            cited=options["cited"],
        )
        folder = settings.DATA_DIR / "openalex" / jobs.digest([library, asked])[:16]
        folder.mkdir(parents=True, exist_ok=True)
        service = OpenAlex(
            folder, os.environ.get("OPENALEX_API_KEY", ""), os.environ.get("OPENALEX_URL", URL)
        )
        path = folder / "openalex.jsonl"
        write_records(path, map(encode, harvest.works(service, self.progress)))
        try:
            if not path.stat().st_size:
                raise UserError("OpenAlex has no work for this, or nothing was left to fill in.")
            report = libraries.import_papers(library, [path], progress=self.progress)
        except UserError:
            shutil.rmtree(folder)
            raise
        shutil.rmtree(folder)
        return replace(report, notes=[*harvest.notes, *report.notes])

    def describe(self, result: libraries.ImportReport) -> str:
        return describe_import(result)


def _dois_in(path: Path) -> list[str]:
    with single_source(path) as source:
        found = list(
            filter(None, map(doi_in, re.split(r"\s|[,;](?=10\.|http|[^\d\s])", source.text)))
        )
    if not found:
        raise UserError(f"{path} holds no DOI.")
    return found


def _incomplete(library: str) -> list[Paper]:
    papers = map(decode_paper, Library.named(library).current.index.paper_records())
    return [paper for paper in papers if not (paper.abstract and paper.references)]
