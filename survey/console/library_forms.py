from typing import Any

from django import forms
from django.conf.locale import LANG_INFO
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy

from recommender.engine.algorithms import TECHLENS_ALGORITHMS, all_algorithms
from recommender.engine.index import LANGUAGES
from survey.console.base import valid_name


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = FilesInput

    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        clean_one = super().clean
        return [clean_one(file) for file in data or [None]]


class ImportForm(forms.Form):
    name = forms.CharField(validators=[valid_name], label=gettext_lazy("Name"))
    files = FilesField(  # type: ignore[assignment]
        label=gettext_lazy("Files"),
        help_text=gettext_lazy(
            "Drop them here as you downloaded them: Scopus, Web of Science, OpenAlex, BibTeX, RIS, "
            "a spreadsheet, full texts, or an archive of those. Up to 1 GB."
        ),
    )
    language = forms.ChoiceField(
        label=gettext_lazy("Language of the papers"),
        choices=[(code, LANG_INFO[code]["name_local"].capitalize()) for code in LANGUAGES],
    )
    prune = forms.BooleanField(
        required=False,
        label=gettext_lazy("Prune as TechLens+ did"),
        help_text=gettext_lazy(
            "Drops papers with fewer than three references, and references to works without text."
        ),
    )


class ListsForm(forms.Form):
    prefix = "lists"

    name = forms.CharField(validators=[valid_name], label=gettext_lazy("Name for these lists"))
    file = forms.FileField(label=gettext_lazy("A table with the columns paper, rank, recommended"))


class EvaluationForm(forms.Form):
    algorithms = forms.MultipleChoiceField(
        choices=lambda: [
            (name, name) for name, kind in all_algorithms().items() if kind.works_offline
        ],
        initial=[kind.name for kind in TECHLENS_ALGORITHMS],
        widget=forms.CheckboxSelectMultiple,
        label=gettext_lazy("Algorithms"),
    )
    split = forms.ChoiceField(
        label=gettext_lazy("Split"),
        choices=[
            ("random", gettext_lazy("random folds")),
            ("time", gettext_lazy("split by time")),
            ("proximity", gettext_lazy("the proximity test")),
        ],
    )
    sample = forms.IntegerField(
        min_value=1,
        required=False,
        label=gettext_lazy("Trials to sample"),
        help_text=gettext_lazy("Left empty, all are run."),
    )
    seed = forms.IntegerField(min_value=0, max_value=2**31, initial=0, label=gettext_lazy("Seed"))
