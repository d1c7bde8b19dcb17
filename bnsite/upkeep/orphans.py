"""Stored files that no row names, such as an earlier version left when it was killed."""

from collections.abc import Iterator
from contextlib import suppress

from django.core.files.storage import default_storage

from bnsite.core.loose_files import delete_loose_files, file_fields
from bnsite.core.models import LooseFile


def find_orphans() -> list[str]:
    folders = {str(model._meta.model_name) for model, _ in file_fields()}
    # In this order: a file is loose before it is stored, and until it has its row.
    names = {name for folder in folders for name in _files_in(folder)}
    names.difference_update(LooseFile.objects.values_list("name", flat=True))
    for model, field in file_fields():
        names.difference_update(model._base_manager.values_list(field, flat=True).iterator())
    # One may have been deleted with its row meanwhile.
    return sorted(filter(default_storage.exists, names))


def delete_orphans(names: list[str]) -> None:
    """Delete these files, but for any that has got its row since."""
    LooseFile.objects.bulk_create(LooseFile(name=name) for name in names)
    delete_loose_files()


def _files_in(folder: str) -> Iterator[str]:
    with suppress(FileNotFoundError):
        inner, files = default_storage.listdir(folder)
        yield from (f"{folder}/{name}" for name in files)
        for name in inner:
            yield from _files_in(f"{folder}/{name}")
