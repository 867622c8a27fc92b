"""Write a fictional library, with citation positions."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from recommender import fiction
from recommender.management.base import ProductCommand, natural, output_path, positive


class Command(ProductCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("out", type=output_path, metavar="OUT.jsonl")
        parser.add_argument("--papers", type=positive, required=True)
        parser.add_argument("--seed", type=natural, default=0)
        parser.add_argument(
            "--references",
            type=positive,
            default=fiction.DEFAULT_REFERENCES,
            help="the mean length of a reference list; default: %(default)d",
        )

    def run(self, out: Path, papers: int, seed: int, references: int, **options: Any) -> Any:
        fiction.write(out, papers, seed=seed, references=references, progress=self.progress)
        return {"path": str(out), "papers": papers, "seed": seed}

    def describe(self, result: Any) -> str:
        return f"Wrote {result['papers']:,} fictional papers to {result['path']}."
