"""Libraries: adding papers, what each holds, exporting and deleting."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from recommender import libraries, uploads
from recommender.inventory import inventory
from recommender.messages import UserError
from recommender.models import IndexVersion, Library
from recommender.precomputed import import_lists
from recommender.readers.base import Source
from survey.access import manages, require_manager, user_of
from survey.console.base import console_view, posted, watch
from survey.console.library_forms import ImportForm, ListsForm
from survey.downloads import download
from survey.results.charts import Bar


@console_view
def index(request: HttpRequest) -> HttpResponse:
    form = ImportForm(posted(request), request.FILES or None)
    if response := _import(request, form):
        return response
    versions = IndexVersion.objects.select_related("library").order_by("library__name", "number")
    current = {version.library: version for version in versions}
    return render(request, "console/libraries.html", {"versions": current.values(), "form": form})


@console_view
def library(request: HttpRequest, name: str) -> HttpResponse:
    found, user = get_object_or_404(Library, name=name), user_of(request)
    if "delete" in request.POST:
        require_manager(user, found)
        libraries.delete(found)
        messages.success(request, _("The library was deleted."))
        return redirect("console:libraries")
    version = found.current
    initial = {"name": name, "language": version.index.summary.language}
    lists = ListsForm(posted(request, "lists"), request.FILES if "lists" in request.POST else None)
    if lists.is_valid():
        require_manager(user, found)
        upload = lists.cleaned_data["file"]
        import_lists(lists.cleaned_data["name"], found, Source(upload.name, upload))
        return redirect(f"{request.path}#lists")
    data, files = (None, None) if lists.is_bound else (posted(request), request.FILES or None)
    form = ImportForm(data, files, initial=initial)
    form.fields["name"].disabled = True
    if response := _import(request, form):
        return response
    held = inventory(version.index)
    most = max(held.citations.values())
    context = {
        "library": found,
        "version": version,
        "summary": version.index.summary,
        "held": held,
        "tallest_year": max(held.years.values(), default=0),
        "year_range": held.years and (min(held.years), max(held.years)),
        "citations": [
            Bar(band, count / most, str(count)) for band, count in held.citations.items()
        ],
        "manages": manages(user, found),
        "form": form,
        "lists": lists,
    }
    return render(request, "console/library.html", context)


@console_view
def export(request: HttpRequest, name: str) -> StreamingHttpResponse:
    records = get_object_or_404(Library, name=name).current.index.paper_records()
    return download(f"{name}.jsonl", "application/jsonl", (record + b"\n" for record in records))


def _import(request: HttpRequest, form: ImportForm) -> HttpResponse | None:
    if not form.is_valid():
        return None
    user, name = user_of(request), form.cleaned_data["name"]
    require_manager(user, Library.objects.filter(name=name).first())
    try:
        job = uploads.start_import(user=user, **form.cleaned_data)
    except UserError as error:
        form.add_error(None, str(error))
        return None
    return watch(request, job, reverse("console:library", args=[name]))
