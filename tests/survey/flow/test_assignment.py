import re
from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from recommender import libraries, lists
from survey.design import Arm
from survey.flow.assignment import least_filled
from survey.models import Judgment, Participant, Refusal
from survey.simulation import simulate
from tests.support.papers import write_papers

TWO_ARMS = [
    {"label": "secret-one", "algorithm": "pure-cf"},
    {"label": "secret-two", "algorithm": "pure-cbf"},
]


def arms_of(**filters):
    return Counter(Participant.objects.filter(**filters).values_list("arm", flat=True))


def test_a_paper_that_one_arm_cannot_serve_is_refused_before_an_arm_is_drawn(make_study, taker):
    make_study(arms=TWO_ARMS)
    person = taker()
    person.consent()
    page = person.choose("fiction-1")  # The oldest paper cites nothing.
    assert page.step == "choose"
    assert "Please choose another" in page.text
    assert (Participant.objects.get().arm, Judgment.objects.count()) == ("", 0)
    assert list(Refusal.objects.values_list("paper", "short_arms")) == [
        ("fiction-1", ["secret-one"])
    ]
    assert person.choose().step == "rate"


def test_arms_are_balanced_overall_and_within_a_paper(make_study, taker):
    pool = make_study(arms=TWO_ARMS).pool
    for paper in pool + pool[::-1]:
        taker().reach("rate", paper)
        counts = arms_of()
        assert abs(counts["secret-one"] - counts["secret-two"]) <= 1
    assert [sorted(arms_of(paper=paper).values()) for paper in pool] == [[1, 1]] * 4


@given(st.lists(st.integers(1, 5), min_size=1, max_size=5), st.integers(1, 4))
def test_weights_are_met_exactly_after_each_round(weights, rounds):
    arms = [Arm(label=str(n), algorithm="fusion", weight=w) for n, w in enumerate(weights)]
    counts = Counter()
    for _ in range(rounds * sum(weights)):
        counts[least_filled(arms, {label: (n, 0) for label, n in counts.items()})[-1].label] += 1
    assert [counts[arm.label] for arm in arms] == [rounds * weight for weight in weights]


def test_the_draw_is_random_and_the_display_order_shuffled(study, taker):
    firsts, orders = set(), set()
    for _ in range(15):
        Participant.objects.all().delete()
        taker().reach("rate")
        firsts.add(Participant.objects.get().arm)
        orders.add(tuple(max(j.ranks.values()) for j in Judgment.objects.all()))
    assert len(firsts) > 1 and len(orders) > 5


@pytest.mark.parametrize(
    "change", [{"seen_at": timezone.now() - timedelta(hours=2)}, {"exit": "left"}]
)
def test_an_abandoned_place_returns_and_a_completed_one_does_not(make_study, taker, change):
    make_study(arms=TWO_ARMS)
    taker().reach("thanks")
    taken = Participant.objects.get().arm
    for _ in range(6):
        Participant.objects.update(**change)
        taker().reach("rate")
    assert arms_of()[taken] == 1


def test_simulated_participants_take_no_real_place(make_study, taker):
    simulate(make_study(arms=TWO_ARMS), 6)
    Participant.objects.update(arm="secret-one")
    for _ in range(4):
        taker().reach("rate")
    assert sorted(arms_of(kind="real").values()) == [2, 2]


def test_nothing_that_reaches_the_browser_reveals_the_arm(make_study, taker):
    paper = make_study(arms=TWO_ARMS).pool[0]
    skeletons = set()
    for person in (taker(), taker()):
        sent = []
        person.client.event_hooks["response"] = [
            lambda r, sent=sent: sent.append(f"{r.url} {r.headers} {r.read().decode()}")
        ]
        page = person.reach("rate", paper)
        skeletons.add(
            tuple((e.tag, e.get("class"), e.get("name"), e.get("id")) for e in page.all("//*"))
        )
        person.reach("thanks")
        person.client.get(person.home + "list.bib")
        assert not re.search("secret-|pure-c|score", "".join(sent))
    assert (len(skeletons), len(arms_of())) == (1, 2)


def test_what_was_shown_is_stored_and_a_later_import_changes_nothing(study, taker, tmp_path):
    person = taker()
    shown = person.reach("rate", study.pool[0]).titles
    arm = next(arm for arm in study.design.arms if arm.label == Participant.objects.get().arm)
    index = study.version.index
    ranking = lists.stored(study.version, [arm.recommender], index.identify(study.pool[0]))[0]
    expected = [
        index.catalogue[ranking.works[j.ranks[arm.label] - 1]] for j in Judgment.objects.all()
    ]
    assert shown == [work.title for work in expected]
    assert arm.parameters["depth"] == 500

    corrected = [{"id": work.id, "title": f"{work.title} (corrected)"} for work in expected]
    assert libraries.import_papers("fiction", [write_papers(tmp_path / "fix", corrected)]).changed
    study.refresh_from_db()
    assert (study.version.number, person.open().titles) == (1, shown)
    assert study.shown_works.get(key=expected[0].id).record["abstract"] == expected[0].abstract
    assert "(corrected)" not in taker().reach("rate", study.pool[0]).text


@pytest.mark.parametrize("papers", ["search", "pool", "assigned"])
@pytest.mark.parametrize("comparison", ["between", "within"])
def test_every_combination_of_the_switches(make_study, taker, papers, comparison):
    arms = [*TWO_ARMS, {"label": "twin", "algorithm": "pure-cf"}]
    study = make_study(arms=arms, papers=papers, comparison=comparison)
    person = taker()
    assert person.consent().step == {"search": "find", "pool": "choose", "assigned": "rate"}[papers]
    if papers == "pool":
        outsider = next(key for key in ("fiction-651", "fiction-652") if key not in study.pool)
        assert "choose one of the papers on this page" in person.choose(outsider).text
    person.reach("thanks")
    judgments = list(Judgment.objects.all())
    rounds, credited = 4 if papers == "assigned" else 1, 3 if comparison == "within" else 1
    assert all(judgment.answers for judgment in judgments)
    assert len({(j.paper, j.recommended) for j in judgments}) == len(judgments)
    assert (
        sorted(Counter(arm for j in judgments for arm in j.ranks).values())
        == [5 * rounds] * credited
    )
    if comparison == "within":
        assert all(j.ranks.get("twin") == j.ranks.get("secret-one") for j in judgments)
