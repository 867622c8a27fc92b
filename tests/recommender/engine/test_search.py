import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender.messages import UserError
from tests.support.papers import index_of


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    papers = [
        {"id": "long", "title": "Graph layout in many dimensions", "authors": ["Bo Łukasz"]},
        {"id": "short", "title": "Graph layout", "authors": ["Kim Lee"]},
        {
            "id": "pt",
            "title": "Recomendação híbrida",
            "authors": ["João Souza"],
            "doi": "10.1000/A<b>",
        },
        {"id": "twin-1", "title": "Editorial", "references": ["long"]},
        {"id": "twin-2", "title": "Editorial"},
    ]
    return index_of(tmp_path_factory.mktemp("shelf"), papers)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("RECOMENDACAO hibrida", "pt"),
        ("Souza, João", "pt"),
        ("J. Souza, Recomendação", "pt"),
        ("https://doi.org/10.1000/a%3CB%3E", "pt"),
        ("doi: 10.1000/A<b>.", "pt"),
        ("recomendação híb", "pt"),
        ("recomnedação", "pt"),
        ("souzza", "pt"),
        ("lukasz", "long"),
        ("layout dime", "long"),
        ("layout dimesn", "long"),
        ("graph layout", "short"),
        ("10.1000/unknown", None),
        ("nothing like it", None),
        ("%' OR 1=1", None),
    ],
)
def test_search(shelf, query, expected):
    assert next((shelf.catalogue[n].id for n in shelf.search(query)), None) == expected


@given(st.text(max_size=80))
def test_any_text_finds_only_works_of_the_library(shelf, query):
    assert set(shelf.search(query)) <= set(range(5))


def test_a_title_must_name_one_paper(shelf):
    assert shelf.identify("graph LAYOUT!") == 1
    with pytest.raises(UserError, match="Several papers.*twin-1.*twin-2"):
        shelf.identify("Editorial")
    with pytest.raises(UserError, match="The closest: long"):
        shelf.identify("many dimensions")
