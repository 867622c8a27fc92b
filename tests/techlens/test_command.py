import socket
import stat

import pytest
from django.core.management import call_command


def test_the_first_command_makes_a_private_data_folder_and_failures_are_one_message(make_site):
    site = make_site()
    assert "import_papers" in site.run("--help")
    with socket.create_server(("127.0.0.1", site.port)):
        for arguments, cause in (
            (("recommend", "x", "--library", "none"), "no library “none”"),
            (("import_papers", "gone.jsonl", "--library", "a"), "no file or folder “gone.jsonl”"),
            (("agreement", "gone.csv"), "gone.csv: No such file"),
            (("serve", "--port", site.port), "Choose another with --port"),
        ):
            done = site.attempt(*arguments, "--json")
            assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
            assert cause in done.stderr
    assert stat.S_IMODE((site.folder / "data").stat().st_mode) == 0o700


@pytest.mark.parametrize("variable", ["DATABASE_URL", "REDIS_URL", "TECHLENS_URL"])
def test_a_mistyped_setting_is_named(make_site, variable):
    done = make_site(**{variable: "localhost"}).attempt("analyse", "x")
    assert done.stderr.startswith(f"Error: {variable} must")


def test_the_migrations_match_the_models(database, capsys):
    call_command("makemigrations", check=True, dry_run=True)
    assert "No changes" in capsys.readouterr().out
