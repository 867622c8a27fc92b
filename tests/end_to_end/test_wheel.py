import subprocess
import sys
import zipfile

import httpx

from tests.support.sites import ROOT
from tests.support.visitors import Taker


def test_the_wheel_runs_a_study_in_portuguese_outside_the_checkout(
    make_site, fiction_file, tmp_path
):
    build = [
        sys.executable,
        "-m",
        "hatchling",
        "build",
        "--target",
        "wheel",
        "--directory",
        tmp_path,
    ]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "installed")
    site = make_site(
        program=(sys.executable, "-m", "techlens"), PYTHONPATH=str(tmp_path / "installed")
    )
    assert str(ROOT) not in site.run(
        "shell", "-c", "from django.conf import settings as s; print(s.SITE_FILES)"
    )
    site.run("import_papers", fiction_file, "--library", "fiction")
    site.run("create_study", "packed", "--library", "fiction", "--open")
    site.serve()
    page = Taker(f"{site.url}/s/packed/", language="pt").reach("thanks")
    assert "Suas respostas" in page.text
    for path in page.all("//link[@rel='stylesheet']/@href"):
        assert (
            httpx.get(site.url + path, trust_env=False)
            .headers["Content-Type"]
            .startswith("text/css")
        )
    assert len(site.export("packed")) == 15
