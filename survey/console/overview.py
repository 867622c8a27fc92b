"""The list of studies, and each one's front page."""

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from recommender.models import Library
from survey import access, invitations, studies, tasks
from survey.access import user_of
from survey.console.base import console_view, posted, start, study_page, study_view
from survey.console.study_forms import InvitationsForm, MembersForm, NewStudyForm
from survey.downloads import download
from survey.exports import CONTENT_TYPES
from survey.flow.showing import pool_of
from survey.models import Participant, Study


@console_view
def home(request: HttpRequest) -> HttpResponse:
    is_done = Q(
        participants__kind=Participant.Kind.REAL, participants__step=Participant.Step.THANKS
    )
    own = access.studies_of(user_of(request)).annotate(
        completed=Count("participants", filter=is_done)
    )
    context = {"studies": own.order_by("-created_at"), "has_library": Library.objects.exists()}
    return render(request, "console/home.html", context)


@console_view
def new_study(request: HttpRequest) -> HttpResponse:
    files = request.FILES if request.method == "POST" else None
    form = NewStudyForm(user_of(request), posted(request), files, initial=request.GET.dict())
    if study := form.create():
        return redirect("console:design", study.slug)
    return render(request, "console/new_study.html", {"form": form})


@study_view
def overview(request: HttpRequest, study: Study) -> HttpResponseBase:
    user = user_of(request)
    members = MembersForm(posted(request, "share"), initial={"members": study.members.all()})
    if "open" in request.POST:
        return start(request, tasks.open_study, study, request.path)
    invite = InvitationsForm(posted(request, "invite"))
    if invite.is_valid():
        links = invitations.invite(study, invite.cleaned_data["count"], user.username)
        return download(f"{study.slug}-invitations.csv", CONTENT_TYPES["csv"], links)
    if "close" in request.POST:
        studies.close(study, user.username)
    elif "delete" in request.POST:
        access.require_manager(user, study)
        studies.delete(study, request.POST.get("confirmation", "").strip(), user.username)
        messages.success(request, _("The study was deleted."))
        return redirect("console:home")
    elif members.is_valid():
        access.share(study, members.cleaned_data["members"], user)
    else:
        return study_page(
            request,
            study,
            "overview",
            members=members,
            invite=invite,
            pool=study.version and pool_of(study),
            has_answers=study.participants.filter(kind=Participant.Kind.REAL).exists(),
            log=study.log.all()[:50],
        )
    return redirect(request.path)
