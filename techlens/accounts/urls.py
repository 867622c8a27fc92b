from django.contrib.auth import views as auth
from django.urls import path, reverse_lazy
from django.views.i18n import set_language

from techlens.accounts import views

_SET_PASSWORD = {
    "template_name": "accounts/password.html",
    "success_url": reverse_lazy("console:home"),
}

app_name = "accounts"
urlpatterns = [
    path("login/", auth.LoginView.as_view(template_name="accounts/login.html"), name="login"),
    path("logout/", auth.LogoutView.as_view(), name="logout"),
    path("language/", set_language, name="language"),
    path("setup/<str:token>/", views.setup, name="setup"),
    path(
        "welcome/<str:uidb64>/<str:token>/",
        auth.PasswordResetConfirmView.as_view(
            post_reset_login=True, post_reset_login_backend=views.BACKEND, **_SET_PASSWORD
        ),
        name="welcome",
    ),
    path("account/", views.account, name="account"),
    path("account/password/", auth.PasswordChangeView.as_view(**_SET_PASSWORD), name="password"),
    path("people/", views.people, name="people"),
]
