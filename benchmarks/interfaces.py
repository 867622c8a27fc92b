"""Each feature through each interface, from the demo's size to a million papers."""

import os
import shutil
import time
from collections import defaultdict
from contextlib import closing

import httpx

from benchmarks.measuring import (
    WORK,
    command,
    family,
    header,
    index_of,
    library_file,
    median_time,
    new_study,
    row,
)
from benchmarks.site import fresh_papers, signed_in, take_ours
from recommender.engine.algorithms import make_algorithm
from recommender.engine.query import Query
from survey.design import TEMPLATES
from tests.support.sites import ROOT, Site

LIBRARIES = os.environ.get("TECHLENS_BENCHMARK_LIBRARIES", "demo hep-th 102k 1m").split()
FIVE = ("pure-cf", "cbf-separated", "cf-cbf-separated", "cbf-combined-cf", "fusion")


def through_commands(site, name):
    seconds, megabytes = command(site, "import_papers", library_file(name), "--library", "papers")
    yield from (("command: import_papers, s", seconds), ("command: import_papers, MB", megabytes))
    yield "command: --help, s", command(site, "--help")[0]
    paper = fresh_papers(index_of(site), 1)[0].id
    yield (
        "command: recommend, s",
        min(command(site, "recommend", paper, "--library", "papers")[0] for _ in "123"),
    )
    for template in TEMPLATES if name != "hep-th" else ["techlens"]:
        options = ("--library", "papers", "--from", template, "--open")
        yield (
            f"command: create_study {template}, s",
            command(site, "create_study", template, *options)[0],
        )
    yield (
        "command: simulate 110, s",
        command(site, "simulate", "techlens", "--participants", 110)[0],
    )
    yield "command: analyse, s", command(site, "analyse", "techlens", "--simulated")[0]
    yield "command: export, s", command(site, "export", "techlens", "out.csv", "--simulated")[0]
    yield (
        "command: evaluate 500 trials, s",
        command(site, "evaluate", "--library", "papers", "--sample", 500)[0],
    )
    if name == "hep-th":
        seconds, megabytes = command(site, "evaluate", "--library", "papers")
        yield from (("command: evaluate all, s", seconds), ("command: evaluate all, MB", megabytes))
    yield "command: backup, s", command(site, "backup", "backup.zip")[0]
    yield "command: restore, s", command(site, "restore", "backup.zip", "--overwrite")[0]
    (site.folder / "backup.zip").unlink()


def through_python(index):
    algorithms, papers = list(map(make_algorithm, FIVE)), fresh_papers(index, 30)

    def five_lists(work):
        index.content.closest.cache_clear()
        query = Query.about(index, [index.identify(work.id)])
        return [algorithm.recommend(query) for algorithm in algorithms]

    def search(work):
        index._search._spans.cache_clear()
        return index.search(work.title[:-2])

    yield "Python: search, ms", median_time(search, papers)
    yield "Python: five lists, ms", median_time(five_lists, papers)
    cocitation = make_algorithm("co-citation")
    yield (
        "Python: co-citation, ms",
        median_time(
            lambda w: cocitation.recommend(Query.about(index, [index.identify(w.id)])), papers
        ),
    )


def through_http(site, index):
    slug, began = new_study(site), time.perf_counter()
    site.serve()
    yield "command: serve until ready, s", time.perf_counter() - began
    *papers, first = fresh_papers(index, 41)
    time.sleep(2)  # Nobody reads the consent page and searches in less.
    yield "pages: the very first wait for a list, ms", take_ours(f"{site.url}/s/{slug}/", first)
    yield (
        "pages: one participant, ms",
        median_time(lambda work: take_ours(f"{site.url}/s/{slug}/", work), papers[:15]),
    )
    admin = signed_in(site)
    for page in (
        "libraries/papers/",
        *(f"studies/techlens/{tab}/?simulated" for tab in ("design", "monitor", "results")),
    ):
        yield (
            f"console: {page.split('/')[-2].replace('papers', 'library')}, ms",
            median_time(admin.open, [page] * 4),
        )
    yield (
        "console: lists side by side, ms",
        median_time(lambda w: admin.open(f"studies/{slug}/lists/?q={w.id}"), papers[15:25]),
    )
    token = site.json("account", "timer", "--token")["token"]
    api = httpx.Client(
        base_url=f"{site.url}/api/v1/", headers={"Authorization": f"Token {token}"}, timeout=60
    )
    yield (
        "API: search, ms",
        median_time(
            lambda w: api.get("libraries/papers/search/", params={"q": w.title}).json(), papers
        ),
    )
    yield (
        "API: recommendations, ms",
        median_time(
            lambda w: api.post("libraries/papers/recommendations/", json={"paper": w.id}).json()[0],
            papers[25:],
        ),
    )
    yield (
        "API: results, ms",
        median_time(
            lambda path: api.get(path).json(), ["studies/techlens/results/?simulated=1"] * 4
        ),
    )


def second_make_run():
    """Seconds until it serves. The first run installs, and makes the demo."""
    site = Site(WORK / "make", program=("make", "-C", ROOT))
    for _ in range(2):
        began = time.perf_counter()
        make = site.start("run", f"PORT={site.port}", ready="is serving")
        seconds = time.perf_counter() - began
        for process in family(make.pid)[1:]:
            process.terminate()
        make.wait()
    return seconds


def main():
    table = defaultdict(dict)
    for name in LIBRARIES:
        shutil.rmtree(WORK / name, ignore_errors=True)
        with closing(Site(WORK / name)) as site:
            figures = dict(through_commands(site, name))
            figures |= dict(through_python(index_of(site))) | dict(
                through_http(site, index_of(site))
            )
        for work, figure in figures.items():
            table[work][name] = figure
    header("", *LIBRARIES, "1m over 102k")
    for work, figures in sorted(table.items(), key=lambda entry: entry[0].partition(":")[0]):
        growth = figures["1m"] / figures["102k"] if {"1m", "102k"} <= figures.keys() else ""
        row(work, *(figures.get(name, "") for name in LIBRARIES), growth)
    print(f"\nA second `make run` serves after {second_make_run():.1f} s.")
