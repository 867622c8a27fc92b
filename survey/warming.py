"""Loading what open studies need, so that their first participant does not wait for it."""

import threading
from contextlib import suppress

from django.db import Error, connection

from recommender import lists
from recommender.engine.query import Query
from recommender.messages import UserError
from survey.models import Study


def warm_up() -> None:
    threading.Thread(target=_try_every_arm, name="warm-up", daemon=True).start()


def _try_every_arm() -> None:
    with suppress(Error):
        studies = [s for s in Study.objects.select_related("version") if s.state == s.State.OPEN]
        for study in studies:
            with suppress(UserError):  # A participant's own request will report it.
                algorithms = [a for a in study.design.recommenders if not a.is_plugin]
                lists.prepare(study.pinned, algorithms)
                index = study.pinned.index
                query = Query.about(index, [index.identify(study.pool[0])])
                for algorithm in algorithms:
                    algorithm.recommend(query)
    connection.close()
