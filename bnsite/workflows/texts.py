"""Add and remove the text that language models and topics are learnt from."""

from bnsite.archive.models import Collection
from bnsite.language_models.forms import TextForm
from bnsite.language_models.models import Text
from bnsite.topics.forms import TopicsForm
from bnsite.topics.models import Topics
from bnsite.workflows.derived import schedule


def add_texts(form: TextForm) -> list[Text]:
    """Store the files of a valid form."""
    form.save()
    schedule(form.collection)
    return list(form.cleaned_data["uploads"])


def set_topics(collection: Collection, form: TopicsForm) -> Topics:
    """Put the examples of a valid form in the place of the collection's topics in that language."""
    topics = form.save(collection)
    schedule(collection)
    return topics


def remove_topics(collection: Collection, language: str) -> None:
    collection.topics.filter(language=language).delete()
    schedule(collection)
