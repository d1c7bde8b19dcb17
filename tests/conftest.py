import os
import shutil

import pytest
from hypothesis import settings

from tests.support.media import MATERIAL
from transcription.languages import get_language
from transcription.lm.training import model_from_file

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Keep tests that share models or a site in one process, when several run at once."""
    for item in items:
        shares_site = item.path.parent.name == "end_to_end"
        item.add_marker(pytest.mark.xdist_group("site" if shares_site else item.path.stem))


@pytest.fixture(scope="session")
def english():
    return get_language("en")


@pytest.fixture(scope="session")
def demo_articles(english):
    return model_from_file(MATERIAL / "articles.jsonl", english)


@pytest.fixture(scope="session")
def program():
    """Find a program that only some tests need. CI installs them all, so there it must exist."""

    def find(*names):
        if path := next(filter(None, map(shutil.which, names)), None):
            return path
        return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on PATH")

    return find
