import subprocess
import sys
from pathlib import Path

SETTINGS = """
[parameters]
"path.slug" = "demo"
"path.name" = "demo"
"""


def test_no_request_that_the_schema_suggests_is_a_server_error(make_site):
    site = make_site()
    site.run("spectacular", "--validate", "--fail-on-warn", "--file", "schema.yaml")
    site.serve("--demo")
    site.run("simulate", "demo", "--participants", 10)
    token = site.json("account", "tester", "--admin", "--token")["token"]
    (site.folder / "schemathesis.toml").write_text(SETTINGS)
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{site.url}/api/v1/schema/"]
    command += ["--url", site.url, "--header", f"Authorization: Token {token}", "--seed", "1"]
    command += [
        "--checks",
        "not_a_server_error",
        "--max-examples",
        "20",
        "--phases",
        "coverage,fuzzing",
    ]
    command += ["--suppress-health-check", "all", "--exclude-method", "DELETE"]
    done = subprocess.run(
        command, cwd=site.folder, capture_output=True, text=True, timeout=400, check=False
    )
    assert done.returncode == 0, done.stdout[-6000:] + site.log.read_text()[-3000:]
