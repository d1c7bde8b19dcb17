from django import forms

ACTIONS = ("try", "move", "move-and-transcribe", "stay")


class ModelOfferForm(forms.Form):
    language = forms.CharField(max_length=8)
    action = forms.ChoiceField(choices=[(name, name) for name in ACTIONS])
