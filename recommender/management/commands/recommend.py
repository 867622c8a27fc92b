"""Recommend for one paper, or for several as one profile."""

from argparse import ArgumentParser
from typing import Any

from recommender.engine.algorithms import make_algorithm
from recommender.engine.recommendations import Recommendation, recommend
from recommender.management.base import ProductCommand, assignment, positive
from recommender.models import Library


class Command(ProductCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("papers", nargs="+", metavar="PAPER", help="an id, a DOI or a title")
        parser.add_argument("--library", required=True)
        parser.add_argument("--algorithm", default="fusion", help="default: fusion")
        parser.add_argument("-n", type=positive, default=10, help="how many; default: 10")
        parser.add_argument(
            "--set",
            type=assignment,
            action="append",
            default=[],
            metavar="NAME=VALUE",
            help="a parameter of the algorithm",
        )

    def run(self, papers: list[str], library: str, n: int, **options: Any) -> list[Recommendation]:
        algorithm = make_algorithm(options["algorithm"], dict(options["set"]))
        self.remedy = algorithm.remedy
        return recommend(Library.named(library).current.index, papers, algorithm, n)

    def describe(self, result: list[Recommendation]) -> str:
        lines = [
            f"{item.rank:3}. {item.title} ({item.year or 'no year'})\n"
            f"     {item.id}, score {item.score:.4g}"
            for item in result
        ]
        return "\n".join(lines) or f"This algorithm finds nothing for that paper. {self.remedy}"
