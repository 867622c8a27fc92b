"""Write the database and the libraries to one file. A study can go on meanwhile."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from recommender.management.base import ProductCommand, output_path
from techlens.backups.writing import write_backup


class Command(ProductCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("out", type=output_path, metavar="OUT")

    def run(self, out: Path, **options: Any) -> dict[str, Any]:
        return {"path": str(out), "rows": write_backup(out, self.progress)}

    def describe(self, result: dict[str, Any]) -> str:
        return f"Wrote {result['path']}. It holds participants' answers: keep it private."
