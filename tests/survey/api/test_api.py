import pytest
from django.core.cache import cache
from rest_framework.throttling import UserRateThrottle

from tests.support.services import wait_until


def finished(api, answer):
    assert answer.status_code == 202, answer.text
    job = wait_until(
        lambda: (
            (j := api.get(f"jobs/{answer.json()['key']}/").json())["state"]
            not in ("waiting", "running")
            and j
        ),
        120,
    )
    assert job["state"] == "done", job["error"]
    return job["result"]


def test_a_study_is_run_from_a_script_alone(api, fiction_file, taker):
    upload = api.post("libraries/", data={"name": "mine"}, files={"files": fiction_file.open("rb")})
    assert (
        finished(api, upload)["papers"]
        == api.get("libraries/mine/").json()["summary"]["papers"]
        == 700
    )
    paper = api.get("libraries/mine/search/", params={"q": "fiction-651"}).json()[0]
    asked = {
        "paper": paper["title"],
        "algorithm": "pure-cf",
        "parameters": {"neighbours": 9},
        "n": 3,
    }
    assert [
        item["rank"] for item in api.post("libraries/mine/recommendations/", json=asked).json()
    ] == [1, 2, 3]
    run = api.post(
        "libraries/mine/evaluate/", json={"algorithms": ["fusion", "pure-cf"], "sample": 40}
    ).json()
    assert (
        wait_until(lambda: api.get(f"evaluations/{run['id']}/").json()["figures"], 120)["trials"]
        == 40
    )

    assert (
        api.post(
            "studies/", json={"slug": "s", "library": "mine", "design": {"quota": 9}}
        ).status_code
        == 201
    )
    arms = [{"label": name, "algorithm": name} for name in ("fusion", "pure-cf")]
    assert len(api.put("studies/s/arms/", json=arms).json()) == 2
    finished(api, api.post("studies/s/open/"))
    assert "Opening froze arms" in api.put("studies/s/arms/", json=arms[:1]).json()["detail"]
    assert api.patch("studies/s/", json={"design": {"quota": 2}}).json()["state"] == "open"
    for _ in "12":
        taker("s").reach("thanks")
    assert api.get("studies/s/").json()["state"] == "closed"
    page = api.get("studies/s/responses/", params={"page_size": 1}).json()
    assert (page["count"], len(page["results"][0]["judgments"])) == (2, 5)
    assert len(api.get("studies/s/exports/ratings/csv/").text.splitlines()) == 31
    api.post(
        "studies/s/exclusions/",
        json={"participant": page["results"][0]["participant"], "reason": "Pilot"},
    )
    results = api.get("studies/s/results/").json()
    assert (results["participants"], len(results["offline"])) == (1, 2)
    finished(api, api.post("studies/s/simulate/", json={"participants": 4}))
    assert api.get("studies/s/results/?simulated=true").json()["participants"] == 4

    assert api.delete("libraries/mine/").status_code == api.delete("studies/s/").status_code == 400
    assert (
        api.delete("studies/s/?confirm=s").status_code
        == api.delete("libraries/mine/").status_code
        == 204
    )


def test_an_invalid_design_is_refused_at_its_field(study, api):
    answer = api.patch(
        "studies/trial/", json={"design": {"arms": [{"label": "a", "algorithm": "x"}]}}
    )
    assert (answer.status_code, list(answer.json()["design"])) == (400, ["arms.0.algorithm"])


@pytest.mark.parametrize(
    "body", ["[" * 100_000, '{"slug": "a\\u0000"}', '{"design": {"title": {"en": "\\ud800"}}}']
)
def test_malformed_json_is_no_server_error(study, api, body):
    for method, path in (("POST", "studies/"), ("PATCH", "studies/trial/")):
        answer = api.request(
            method, path, content=body, headers={"Content-Type": "application/json"}
        )
        assert answer.status_code in (200, 400)


def test_calls_are_throttled(api, monkeypatch):
    cache.clear()
    monkeypatch.setattr(UserRateThrottle, "THROTTLE_RATES", {"user": "2/min"})
    assert [api.get("algorithms/").status_code for _ in range(3)] == [200, 200, 429]
