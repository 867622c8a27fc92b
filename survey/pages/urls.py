from collections.abc import Callable
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from recommender import quick_rows
from survey.flow.steps import StaleError
from survey.models import Participant, Study
from survey.pages import views
from survey.pages.visit import Visit

FindStudy = Callable[[HttpRequest, str], Study]


def study_pages(find_study: FindStudy, kind: Participant.Kind) -> list[URLPattern]:
    """The same pages serve participants and, at another address, the console's preview."""

    def visited(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
        @never_cache
        @require_http_methods(["GET", "HEAD", "POST"])
        def answer(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponse:
            visit = Visit(request, find_study(request, slug), kind)
            try:
                response = view(visit, **arguments)
            except StaleError:
                response = visit.redirect("stale" if request.method == "POST" else "")
            visit.set_cookies(response)
            return response

        return answer

    return [
        path("", visited(views.page), name="page"),
        path("leave/", visited(views.leave)),
        path("withdraw/", visited(views.withdraw)),
        path("list.<slug:extension>", visited(views.keep_list)),
    ]


def _any_study(request: HttpRequest, slug: str) -> Study:
    if study := quick_rows.first(Study, "version", slug=slug):
        return study
    raise Http404


app_name = "study"
urlpatterns = study_pages(_any_study, Participant.Kind.REAL)
