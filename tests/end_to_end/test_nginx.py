import shutil
import subprocess

import pytest

from tests.support.services import free_port, listens, wait_until
from tests.support.sites import ROOT
from tests.support.visitors import Taker

NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")


@pytest.mark.skipif(not NGINX, reason="needs nginx")
def test_two_web_processes_behind_https_under_a_path(
    make_site, fiction_file, postgres, redis, tmp_path
):
    port = free_port()
    origin = f"https://localhost:{port}"
    shared = {"DATABASE_URL": postgres.create("proxied"), "REDIS_URL": redis.url}
    site, twin = (make_site(TECHLENS_URL=f"{origin}/techlens", **shared) for _ in "12")
    site.run("migrate")
    assert "no issues" in site.run("check", "--deploy", "--fail-level", "WARNING")
    site.open_study(fiction_file)
    site.serve(), twin.serve(), site.work()

    keys = ["-keyout", tmp_path / "privkey.pem", "-out", tmp_path / "fullchain.pem"]
    subprocess.run(
        ["openssl", "req", "-x509", "-nodes", "-subj", "/CN=localhost", *keys],
        check=True,
        capture_output=True,
    )
    shipped = (ROOT / "deploy/nginx.conf").read_text()
    shipped = shipped.replace(
        "server web:8000;", f"server 127.0.0.1:{site.port}; server 127.0.0.1:{twin.port};"
    )
    shipped = shipped.replace("443", f"127.0.0.1:{port}").replace(
        "/etc/nginx/certificates", str(tmp_path)
    )
    folders = "".join(
        f"{kind}_temp_path {tmp_path};"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    main = f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} http {{ access_log off; {folders} {shipped} }}"
    (tmp_path / "nginx.conf").write_text(main)
    site.processes.append(subprocess.Popen([NGINX, "-e", "stderr", "-c", tmp_path / "nginx.conf"]))
    wait_until(lambda: listens(port))

    assert f"{origin}/techlens/s/crowd/" in site.log.read_text()
    person = Taker(f"{origin}/techlens/s/crowd/", language="pt")
    page = person.reach("thanks", "fiction-651")
    assert all(
        cookie.secure and cookie.path.startswith("/techlens/")
        for cookie in person.client.cookies.jar
    )
    assert "default-src 'none'" in page.response.headers["Content-Security-Policy"]
    for path in page.all("//link[@rel='stylesheet']/@href | //script/@src | //footer//a/@href"):
        assert path.startswith("/techlens/") and person.client.get(origin + path).status_code == 200
    assert person.open("/techlens/console/").url.startswith(f"{origin}/techlens/console/login/")
    assert person.client.get(person.home, headers={"Host": "elsewhere.example"}).status_code == 400
    assert person.client.post(person.home, content=b"x" * 2**22).status_code == 413
