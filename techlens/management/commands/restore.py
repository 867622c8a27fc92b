"""Load a backup, into SQLite or PostgreSQL."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from recommender.management.base import ProductCommand
from techlens.backups.restoring import restore


class Command(ProductCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="IN")
        parser.add_argument(
            "--overwrite", action="store_true", help="replace all data; stop the site first"
        )

    def run(self, path: Path, overwrite: bool, **options: Any) -> dict[str, Any]:
        return {"rows": restore(path, overwrite=overwrite, progress=self.progress)}

    def describe(self, result: dict[str, Any]) -> str:
        rows = result["rows"]
        return "Restored. Studies: {survey_study}. Participants: {survey_participant}.".format(
            **rows
        )
