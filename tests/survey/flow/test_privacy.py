import pytest
from django.apps import apps

from survey import exports, studies
from survey.exports.selection import Selection
from survey.models import Browser, Judgment, Participant, ProlificVisit

PROLIFIC = "?PROLIFIC_PID=pid5f3a&STUDY_ID=study77&SESSION_ID=session88&source=mailing-list"


def everything_stored():
    return str([list(model.objects.values()) for model in apps.get_models()])


def test_no_address_browser_token_code_or_search_is_kept(study, taker, caplog):
    person = taker()
    person.consent()
    person.send({"q": "My Own Name"})
    person.reach("thanks", study.pool[0])
    person.open("nowhere")
    secrets = ["127.9.8.7", "VisitorBrowser", "My Own Name", person.client.cookies["participant"]]
    person.open()
    for secret in (*secrets, person.code, person.code.replace("-", "")):
        assert secret not in everything_stored() + caplog.text


def test_consent_is_stored_with_its_version_and_language(study, taker):
    taker(language="pt").consent()
    reader = taker(language="pt")
    reader.open()
    studies.redesign(study, study.design.model_copy(update={"contact": "ethics@example.org"}))
    assert "ethics@example.org" in reader.send().text
    assert reader.send().step == "find"
    first, second = (person.consent for person in Participant.objects.order_by("pk"))
    assert (first.language, second.language) == ("pt-br", "pt-br")
    assert first.version != second.version
    assert "ethics@example.org" in second.text and "Estamos comparando" in first.text


def test_the_code_erases_its_owner_from_any_browser_even_after_closing(study, taker):
    person, other, elsewhere = taker(), taker(), taker()
    assert "Backups and exports" in person.open(PROLIFIC).text
    assert person.code == ""
    assert person.send().all("//main//code/text()") == [person.code]
    person.reach("thanks", comment="Forget me")
    other.reach("thanks")
    studies.close(study)
    elsewhere.open("withdraw/")
    assert "No answers in this study have that code" in elsewhere.send({"code": "AAAA"}).text
    assert (
        "have been erased" in elsewhere.send({"code": person.code.lower().replace("-", " ")}).text
    )
    assert (Participant.objects.count(), Judgment.objects.count(), Browser.objects.count()) == (
        1,
        5,
        1,
    )
    assert "Forget me" not in everything_stored() and "pid5f3a" not in everything_stored()


def test_prolific_resumes_elsewhere_without_earlier_answers_or_the_code(make_study, taker):
    make_study(prolific_code="C1DONE")
    phone, laptop = taker(), taker()
    phone.consent(PROLIFIC)
    phone.reach("rate")
    assert phone.send({"r1-good": "5"}).ticked
    page = laptop.consent(PROLIFIC)
    assert (page.titles, page.ticked, laptop.code) == (phone.page.titles, set(), "")
    exit_link = "https://app.prolific.com/submissions/complete?cc=C1DONE"
    assert exit_link in laptop.reach("thanks").all("//main//a/@href")
    assert phone.code not in laptop.page.source + laptop.open("withdraw/").source
    assert phone.open(PROLIFIC).step == "thanks"
    visit = ProlificVisit.objects.get(participant=Participant.objects.get(source="mailing-list"))
    assert (visit.pid, visit.prolific_study, visit.session) == ("pid5f3a", "study77", "session88")


def test_another_prolific_id_on_a_shared_computer_is_another_person(study, taker):
    computer = taker()
    computer.consent(PROLIFIC)
    computer.reach("rate")
    assert computer.open("?PROLIFIC_PID=second").step == "consent"
    assert computer.open().step == "rate"
    assert computer.consent("?PROLIFIC_PID=second").step == "find"
    assert ProlificVisit.objects.count() == 2


def test_an_unfilled_prolific_placeholder_is_nobody(study, taker):
    for _ in "12":
        taker().consent("?PROLIFIC_PID={{%25PROLIFIC_PID%25}}")
    assert (Participant.objects.count(), ProlificVisit.objects.count()) == (2, 0)


@pytest.mark.parametrize("extension", ["csv", "json"])
def test_what_is_published_holds_nothing_personal(study, taker, extension):
    person = taker()
    person.consent(PROLIFIC)
    person.reach("rate")
    person.send(person.answers() | {f"r{n}-familiarity": "wrote" for n in range(1, 6)})
    person.reach("thanks", comment="I am the dean", country="BR", role="professor")
    [response] = Selection(study, public=True).responses()
    assert set(response.answers) == {"satisfaction", "use"}
    assert {judged.answers["familiarity"] for judged in response.judgments} == {"cited"}
    assert b"wrote" in b"".join(exports.chunks(Selection(study), extension))
