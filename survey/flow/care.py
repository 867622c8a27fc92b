"""Signs of careless answering. They only flag; excluding is the experimenter's choice."""

from recommender import quick_rows
from survey.models import Judgment, Participant

_SECONDS_A_QUESTION = 2
# Equal answers happen by chance too, the more so the less there is to answer.
_FEWEST_ANSWERS_FOR_A_LINE = 10


def flag(participant: Participant) -> None:
    given = [j.answers or {} for j in quick_rows.select(Judgment, participant=participant.pk)]
    count = sum(map(len, given))
    sped = participant.seconds.get("rate", 0) < _SECONDS_A_QUESTION * count
    is_line = (
        len(given) > 2
        and count >= _FEWEST_ANSWERS_FOR_A_LINE
        and given.count(given[0]) == len(given)
    )
    sped &= participant.kind != Participant.Kind.SIMULATED
    if sped or is_line:
        quick_rows.update(Participant, {"sped": sped, "straight_lined": is_line}, id=participant.pk)
