"""Words for people, for code that must also run without Django."""

from collections.abc import Callable

_translate: Callable[[str], str] = str


class UserError(Exception):
    """A failure that the user can mend. Its text names the cause and the way out."""


def translate_with(function: Callable[[str], str]) -> None:
    """Let the site supply its catalogues. Without them, messages are in English."""
    global _translate  # noqa: PLW0603
    _translate = function


def gettext(message: str) -> str:
    return _translate(message)


def gettext_noop(message: str) -> str:
    """Mark a constant for the catalogues. It is translated where it is shown."""
    return message
