import pytest
from django.db import IntegrityError, transaction
from django.forms.models import model_to_dict
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from recommender import quick_rows
from survey import simulation
from survey.models import Browser, Judgment, Participant, ShownWork, Study

TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\x00"), max_size=20) | st.just(
    "%s';--"
)


def as_dicts(rows):
    return [
        {name: (value, type(value)) for name, value in model_to_dict(row).items()} for row in rows
    ]


def test_rows_are_those_that_the_orm_finds(study, make_study):
    simulation.simulate(study, 3, seed=1)
    browser = Browser.objects.last()
    found = quick_rows.first(Browser, "participant", token_digest=browser.token_digest)
    assert as_dicts([found, found.participant]) == as_dicts([browser, browser.participant])
    own = {"participant": browser.participant_id, "round": 0}
    assert as_dicts(quick_rows.select(Judgment, **own)) == as_dicts(Judgment.objects.filter(**own))
    assert (
        quick_rows.first(Study, "version", slug=make_study("draft", opened=False).slug).version
        is None
    )
    assert quick_rows.first(Study, slug="none") is None
    with pytest.raises(ValueError, match="NULL"):
        quick_rows.select(Study, closed_at=None)


def test_an_update_changes_only_rows_that_are_equal_in_every_field(study):
    simulation.simulate(study, 2, seed=1)
    one = Participant.objects.first()
    assert quick_rows.update(Participant, {"source": "x"}, id=one.pk, seen_at=one.started_at) == 0
    assert quick_rows.update(Participant, {"source": "x"}, id=one.pk, seen_at=one.seen_at) == 1
    assert list(Participant.objects.filter(source="x")) == [one]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(key=TEXT, record=st.dictionaries(TEXT, TEXT | st.integers(0, 9), max_size=3))
def test_any_text_is_stored_as_it_is_and_only_once(study, key, record):
    ShownWork.objects.all().delete()
    row = {"study": study.pk, "key": key, "record": record}
    assert [quick_rows.insert(ShownWork, [row], if_new=True) for _ in range(2)] == [1, 0]
    assert (
        quick_rows.first(ShownWork, key=key).record
        == ShownWork.objects.get(key=key).record
        == record
    )
    with pytest.raises(IntegrityError), transaction.atomic():
        quick_rows.insert(ShownWork, [row])
