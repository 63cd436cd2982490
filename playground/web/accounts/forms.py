"""The forms about names and passwords, and what every app's views of forms share."""

from typing import Any

from django import forms
from django.contrib.auth.forms import SetPasswordForm, SetPasswordMixin
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.http import require_http_methods

from playground.web.accounts import guesses, names
from playground.web.accounts.roles import user_of

MAX_TYPED_LENGTH = 256
PASSWORD_ADVICE = gettext_lazy("At least 8 characters, and not a common one. A few words make a good password.")

form_view = require_http_methods(["GET", "HEAD", "POST"])


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def _name_field(help_text: Any = "") -> forms.CharField:
    hints = {"autocomplete": "username", "autocapitalize": "none", "spellcheck": "false", "autofocus": True}
    return forms.CharField(
        label=gettext_lazy("User name"),
        help_text=help_text,
        max_length=MAX_TYPED_LENGTH,
        widget=forms.TextInput(hints),
    )


def _password_field(label: Any, autocomplete: str, help_text: Any = "") -> forms.CharField:
    return forms.CharField(
        label=label,
        help_text=help_text,
        strip=False,
        max_length=MAX_TYPED_LENGTH,
        widget=forms.PasswordInput({"autocomplete": autocomplete}),
    )


class SignUpForm(SetPasswordMixin, forms.Form):  # type: ignore[type-arg]
    username = _name_field(gettext_lazy("In any script. It need not be your real name."))
    password1 = _password_field(gettext_lazy("Password"), "new-password", PASSWORD_ADVICE)
    password2 = _password_field(gettext_lazy("The same password again"), "new-password")

    def clean_username(self) -> str:
        name = names.tidy(self.cleaned_data["username"])
        names.validate(name)
        if names.find_user(name):
            raise names.taken()
        return name

    def clean(self) -> None:
        self.validate_passwords()
        self.validate_password_for_user(User(username=self.cleaned_data.get("username", "")), "password1")


class SignInForm(forms.Form):
    username = _name_field()
    password = _password_field(gettext_lazy("Password"), "current-password")

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(posted(request))
        self.request = request

    def clean(self) -> None:
        if not self.errors:
            user = guesses.user_with(self.request, self.cleaned_data["username"], self.cleaned_data["password"])
            if user is None:
                raise ValidationError(gettext("That name and password do not match."))
            self.user = user


class NewPasswordForm(SetPasswordForm):  # type: ignore[type-arg]
    """For somebody who has opened a one-time link, and so needs no old password."""

    new_password1 = _password_field(gettext_lazy("New password"), "new-password", PASSWORD_ADVICE)
    new_password2 = _password_field(gettext_lazy("The same password again"), "new-password")

    def clean(self) -> None:
        self.validate_passwords("new_password1", "new_password2")
        self.validate_password_for_user(self.user, "new_password1")


class ConfirmForm(forms.Form):
    """Asks for the password, since whoever sits at a signed-in browser may not be the account's owner."""

    password = _password_field(gettext_lazy("Current password"), "current-password")

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(posted(request))
        self.request = request

    def clean_password(self) -> None:
        if not guesses.user_with(self.request, user_of(self.request).username, self.cleaned_data["password"]):
            raise ValidationError(gettext("That is not your password."))


class InvitationForm(forms.Form):
    note = forms.CharField(
        label=gettext_lazy("Who is it for?"),
        help_text=gettext_lazy("Optional. Only you see this."),
        required=False,
        max_length=100,
    )
