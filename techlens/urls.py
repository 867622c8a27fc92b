from django.urls import include, path
from django.views.generic import TemplateView

from techlens import health

urlpatterns = [
    path("", TemplateView.as_view(template_name="home.html"), name="home"),
    path("health/", health.endpoint),
    path("s/<slug:slug>/", include("survey.pages.urls")),
    path("console/", include("techlens.accounts.urls")),
    path("console/", include("survey.console.urls")),
    path("api/v1/", include("survey.api.urls")),
]

handler400 = "techlens.errors.bad_request"
handler403 = "techlens.errors.forbidden"
handler404 = "techlens.errors.not_found"
handler500 = "techlens.errors.server_error"
