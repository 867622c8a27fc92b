"""One request to a study: whose it is, in which language, and how to answer it."""

import re
from functools import cached_property, lru_cache
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import get_script_prefix, reverse
from django.utils import translation

from recommender.readers.cleaning import tidy
from survey.flow import consent, tokens
from survey.flow.forms import MAX_TEXT_LENGTH
from survey.models import Browser, Participant, Study
from survey.pages.frame import frame

_COOKIE = "participant"
_COOKIE_SECONDS = 365 * 24 * 3600
_TOKEN = re.compile(r"[0-9a-f]{64}")
# Not a link's unfilled placeholder, such as {{%PROLIFIC_PID%}}: all would share one participant.
_PROLIFIC_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")


class Visit:
    def __init__(self, request: HttpRequest, study: Study, kind: Participant.Kind) -> None:
        self.request, self.study, self.kind = request, study, kind
        token = request.COOKIES.get(_COOKIE, "")
        self.token = token if _TOKEN.fullmatch(token) else tokens.new_token()
        self.browser = consent.browser_with(study, self.token)
        self.keeps_old_cookie = False
        if self.browser and self._is_someone_else(self.browser):
            # Made from the old token, so that a double click on consent makes the same one twice.
            self.token = tokens.digest(self.token, self.arrival.prolific_pid)
            self.browser = consent.browser_with(study, self.token)
            self.keeps_old_cookie = True
        self._activate_language()

    @cached_property
    def arrival(self) -> consent.Arrival:
        given = [self.request.GET.get(n, "") for n in ("PROLIFIC_PID", "STUDY_ID", "SESSION_ID")]
        is_real = self.kind == Participant.Kind.REAL
        ids = [value if is_real and _PROLIFIC_ID.fullmatch(value) else "" for value in given]
        source, invitation = (
            tidy(self.request.GET.get(name))[:100] for name in ("source", "invitation")
        )
        return consent.Arrival(source, ids[0], ids[1], ids[2], invitation)

    @property
    def participant(self) -> Participant | None:
        return self.browser.participant if self.browser else None

    @cached_property
    def home(self) -> str:
        match = self.request.resolver_match
        return _home(match.namespace if match else "study", self.study.slug, get_script_prefix())

    @cached_property
    def withdrawal_code(self) -> str:
        """Empty in any browser but the one that consented."""
        code = tokens.withdrawal_code(self.token)
        is_own = self.participant and self.participant.withdrawal_digest == tokens.code_digest(code)
        return code if is_own else ""

    @property
    def posted(self) -> dict[str, list[str]]:
        """What was typed into the form, cut to a size that is safe to keep."""
        return {
            name: [value.replace("\x00", "")[: 4 * MAX_TEXT_LENGTH] for value in values]
            for name, values in self.request.POST.lists()
            if name != "csrfmiddlewaretoken" and name.isprintable()
        }

    @property
    def draft(self) -> dict[str, list[str]]:
        return self.browser.draft if self.browser else {}

    def keep_draft(self) -> None:
        if self.browser:
            Browser.objects.filter(pk=self.browser.pk).update(draft=self.posted)

    def speak(self, language: str) -> None:
        if language not in self.study.design.languages:
            return
        translation.activate(language)
        if self.participant and self.participant.language != language:
            Participant.objects.filter(pk=self.participant.pk).update(language=language)

    def render(self, template: str, step: str, status: int = 200, **context: Any) -> HttpResponse:
        page = {"visit": self} | frame(self.request, self.study, step)
        return render(self.request, f"study/{template}.html", page | context, status=status)

    def redirect(self, notice: str = "", to: str = "") -> HttpResponse:
        return HttpResponseRedirect(self.home + to + (notice and f"?notice={notice}"), status=303)

    def forget(self) -> None:
        """After erasure the browser starts afresh, unless the erased code was someone else's."""
        if consent.browser_with(self.study, self.token) is None:
            self.token = tokens.new_token()

    def set_cookies(self, response: HttpResponse) -> None:
        """The token is set before consent, and stored only then: a double click joins once."""
        is_new = self.token != self.request.COOKIES.get(_COOKIE)
        is_due = is_new and (self.browser or not self.keeps_old_cookie)
        cookies = {_COOKIE: self.token} if is_due else {}
        if "lang" in self.request.GET or "language" in self.request.POST:
            cookies[settings.LANGUAGE_COOKIE_NAME] = translation.get_language()
        for name, value in cookies.items():
            response.set_cookie(
                name,
                value,
                max_age=_COOKIE_SECONDS,
                path=self.home,
                secure=settings.SESSION_COOKIE_SECURE,
                httponly=True,
                samesite="Lax",
            )

    def _is_someone_else(self, browser: Browser) -> bool:
        """On a shared computer, a link with another Prolific id belongs to another person."""
        pid = self.arrival.prolific_pid
        return (
            bool(pid)
            and consent.prolific_participant(self.study, self.arrival) != browser.participant
        )

    def _activate_language(self) -> None:
        offered = self.study.design.languages
        usual = self.participant.language if self.participant else translation.get_language()
        translation.activate(usual if usual in offered else offered[0])
        self.speak(self.request.GET.get("lang", "").lower())


@lru_cache(maxsize=256)
def _home(namespace: str, slug: str, script_prefix: str) -> str:
    """`reverse` reads the prefix by itself. It is here so that the cache tells prefixes apart."""
    return reverse(f"{namespace}:page", args=[slug])
