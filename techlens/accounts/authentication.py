from django.contrib.auth.models import User
from django.utils.translation import gettext as _
from rest_framework import authentication, exceptions

from techlens.models import ApiToken


class TokenAuthentication(authentication.TokenAuthentication):
    """`Authorization: Token ...`, checked against digests."""

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        user = User.objects.filter(
            api_token__digest=ApiToken.digest_of(key), is_active=True
        ).first()
        if user is None:
            raise exceptions.AuthenticationFailed(_("This token is not valid. Make a new one."))
        return user, None
