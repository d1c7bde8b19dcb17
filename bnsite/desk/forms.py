from django import forms


class BookmarkForm(forms.Form):
    recording = forms.IntegerField()
    time = forms.FloatField(min_value=0)
    list = forms.CharField(required=False, max_length=100)
    whole_story = forms.BooleanField(
        required=False, help_text="Add nothing if the list has a bookmark anywhere in this story."
    )


class SavingForm(forms.Form):
    parameters = forms.CharField(
        required=False, max_length=10_000, help_text="A search's query string."
    )
    name = forms.CharField(required=False, max_length=200)
