"""An installation driven as a user drives it: by the command, in processes of its own."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path

from tests.support.services import free_port, wait_until

ROOT = Path(__file__).resolve().parents[2]


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


class Site:
    def __init__(self, folder, program=(sys.executable, ROOT / "manage.py"), **variables):
        self.folder, self.program, self.port = folder, program, free_port()
        folder.mkdir(parents=True, exist_ok=True)
        shared = ("DATABASE_URL", "REDIS_URL", "DJANGO_SETTINGS_MODULE")
        self.environment = {k: v for k, v in os.environ.items() if k not in shared}
        self.environment |= {"TECHLENS_DATA": str(folder / "data"), **variables}
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = folder / "log"
        self.processes = []

    def attempt(self, *arguments, **options):
        command = [*self.program, *map(str, arguments)]
        options = {"env": self.environment, "cwd": self.folder, "timeout": 900} | options
        return subprocess.run(command, capture_output=True, text=True, check=False, **options)

    def run(self, *arguments):
        done = self.attempt(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def json(self, *arguments):
        return json.loads(self.run(*arguments, "--json"))

    def start(self, *arguments, ready):
        self.log.touch()
        seen = self.log.read_text().count(ready)
        with self.log.open("a") as log:
            command = [*self.program, *map(str, arguments)]
            process = subprocess.Popen(
                command, env=self.environment, cwd=self.folder, stdout=log, stderr=log
            )
        self.processes.append(process)
        wait_until(lambda: self.log.read_text().count(ready) > seen or process.poll(), 120)
        assert process.poll() is None, self.log.read_text()
        return process

    def serve(self, *options):
        return self.start("serve", "--port", self.port, *options, ready="is serving")

    def work(self, *options):
        return self.start("worker", *options, ready="is ready")

    def open_study(self, papers, slug="crowd"):
        self.run("import_papers", papers, "--library", slug)
        self.run("create_study", slug, "--library", slug, "--open")

    def export(self, slug, *options):
        self.run("export", slug, self.folder / "export.csv", *options)
        return read_csv(self.folder / "export.csv")

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()
