from csp.decorators import csp_update
from django.urls import path
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView
from rest_framework.routers import SimpleRouter

from survey.api.libraries import Algorithms, Evaluations, Jobs, Libraries
from survey.api.studies import Studies

_router = SimpleRouter()
_router.register("algorithms", Algorithms, "algorithm")
_router.register("libraries", Libraries)
_router.register("evaluations", Evaluations)
_router.register("studies", Studies)
_router.register("jobs", Jobs)

_browser = SpectacularSwaggerSplitView.as_view(url_name="api:schema")

app_name = "api"
urlpatterns = [
    path("", csp_update({"style-src": ["'unsafe-inline'"]})(_browser), name="docs"),
    path("schema/", SpectacularJSONAPIView.as_view(), name="schema"),
    *_router.urls,
]
