"""Each participant's mean rating, for the table that has a row for each."""

from collections.abc import Iterator, Sequence

import numpy as np

from survey.bulk_reads import among, decode, json_columns, values_of
from survey.design import Question
from survey.models import Judgment

_AS_NUMBER = {"yes": 1, "no": 0}


def mean_ratings(
    keys: Sequence[int], questions: Sequence[Question], arms: Sequence[str]
) -> Iterator[list[float | None]]:
    """A column for each question and arm. An unnamed arm is all that a participant rated."""
    rows = Judgment.objects.filter(participant__in=among(keys))
    fields = ("answers", "ranks") if any(arms) else ("answers",)
    owners, *texts = json_columns(rows, "participant_id", *fields)
    answers, ranks = texts[0], decode(texts[1]) if any(arms) else []
    person = np.searchsorted(keys, decode(owners))
    for given in values_of(answers, [question.code for question in questions]):
        values = np.array(list(map(_AS_NUMBER.get, given, given)), float)
        for arm in arms:
            counts = ~np.isnan(values)
            if arm:
                counts &= np.array([arm in ranked for ranked in ranks], np.bool_)
            sums = np.bincount(person[counts], values[counts], len(keys))
            sizes = np.bincount(person[counts], minlength=len(keys))
            means = (sums / sizes.clip(1)).round(4).astype(object)
            means[sizes == 0] = None
            yield means.tolist()
