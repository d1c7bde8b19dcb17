from django import forms
from django.contrib.auth.forms import PasswordChangeForm

from bnsite.accounts.roles import Role


class PersonForm(forms.Form):
    username = forms.CharField(max_length=150)
    role = forms.ChoiceField(choices=Role.choices)


class TokenForm(forms.Form):
    name = forms.CharField(max_length=100, label="What it is for")


class OwnPasswordForm(PasswordChangeForm):
    keeps_tokens = forms.BooleanField(
        required=False,
        label="Keep my tokens and feed addresses",
        help_text="Otherwise they stop working. This cannot be undone.",
    )
