"""The page that follows a job."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from recommender import jobs
from recommender.models import Job
from survey.access import jobs_of, user_of
from survey.console.base import console_view, own_address, refreshing


@console_view
def job(request: HttpRequest, key: str) -> HttpResponse:
    found = get_object_or_404(jobs_of(user_of(request)), key=key)
    back = own_address(request, request.GET.get("back", ""))
    if request.method == "POST":
        jobs.cancel(Job.objects.filter(pk=found.pk))
        return redirect(back)
    found = jobs.wait(found, 0.5)
    if found.state == Job.State.DONE:
        return redirect(own_address(request, request.GET.get("next", "")))
    context = {"job": found, "error": jobs.failure([found]), "back": back}
    response = render(request, "console/job.html", context)
    return response if found.is_finished else refreshing(response)
