from django import template

from bnsite.archive.models import Collection
from bnsite.recognition.fallbacks import ModelInUse, models_in_use

register = template.Library()
register.filter(models_in_use)


@register.filter
def open_offers(collection: Collection) -> list[ModelInUse]:
    return [used for used in models_in_use(collection) if used.offer and not used.is_declined]
