import random

from otree.api import BaseConstants, BaseGroup, BasePlayer, BaseSubsession, Page, models, widgets

TEXT = "A made-up abstract, about as long as a real one. " * 15
RATINGS = [f"{question}{n}" for n in range(1, 6) for question in ("good", "familiarity", "kind")]


class C(BaseConstants):
    NAME_IN_URL = "six_pages"
    PLAYERS_PER_GROUP = None
    NUM_ROUNDS = 1


class Subsession(BaseSubsession):
    pass


class Group(BaseGroup):
    pass


def choice(count):
    return models.IntegerField(choices=list(range(1, count + 1)), widget=widgets.RadioSelect)


class Player(BasePlayer):
    q = models.StringField(blank=True)
    paper = choice(10)
    locals().update({name: choice(5) for name in RATINGS})
    satisfaction, use, occupation = choice(5), choice(6), choice(6)
    experience = models.IntegerField(blank=True)
    country = models.StringField(blank=True, choices=[f"Country {n}" for n in range(250)])
    comment = models.LongStringField(blank=True)


def creating_session(subsession):
    """Answers for the export, as sending two thousand people through the pages takes minutes."""
    if subsession.session.config.get("answered"):
        for player in subsession.get_players():
            for name in (*RATINGS, "paper", "satisfaction", "use", "occupation", "experience"):
                setattr(player, name, random.randint(1, 5))
            player.country, player.comment = "Country 7", "A simulated answer."


def page(name, fields, abstracts=0):
    shown = staticmethod(lambda player: {"texts": [TEXT] * abstracts})
    details = {"form_model": "player", "form_fields": fields, "vars_for_template": shown}
    return type(
        name, (Page,), details | {"template_name": "six_pages/Page.html", "__module__": __name__}
    )


page_sequence = [
    page("Consent", []),
    page("Find", ["q"]),
    page("Choose", ["paper"], abstracts=10),
    page("Rate", RATINGS, abstracts=6),
    page("About", ["satisfaction", "use", "occupation", "experience", "country", "comment"]),
    page("Thanks", []),
]
