from django import template

from bnsite.accounts.roles import Person
from bnsite.desk.bookmarks import USUAL_LIST
from bnsite.desk.models import BookmarkList

register = template.Library()


@register.simple_tag
def list_names(user: Person) -> list[str]:
    """Return the names of a user's bookmark lists, the newest first."""
    own = BookmarkList.objects.filter(owner=user.pk).order_by("-pk")
    return list(own.values_list("name", flat=True)) or [USUAL_LIST]
