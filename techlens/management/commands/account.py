"""Add a person, or get them a link to set a new password, or an API token."""

from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User

from recommender.management.base import ProductCommand
from recommender.messages import UserError
from techlens.accounts import links
from techlens.accounts.views import PersonForm
from techlens.models import ApiToken


class Command(ProductCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the user name; added if it is new")
        parser.add_argument("--admin", action="store_true", help="make this person an admin")
        parser.add_argument("--token", action="store_true", help="print a new API token instead")

    def run(self, name: str, admin: bool, token: bool, **options: Any) -> dict[str, str]:
        user = User.objects.filter(username=name).first()
        if user is None:
            form = PersonForm({"username": name})
            if not form.is_valid():
                raise UserError(str(form.errors["username"][0]))
            user = form.instance
            user.set_unusable_password()
        user.is_superuser |= admin
        user.save()
        return {"token": ApiToken.issue(user)} if token else {"link": links.password_link(user)}

    def describe(self, result: dict[str, str]) -> str:
        return result.get("token") or f"Set the password here (one use only): {result['link']}"
