from bnsite.archive.models import Collection


def lock_intake(collection: Collection) -> None:
    """Until this transaction ends, no other takes a file or a spreadsheet into the collection."""
    Collection.everything.select_for_update(no_key=True).get(pk=collection.pk)
