import pytest
from axe_playwright_python.sync_playwright import Axe

# These wait for the demo's comparison of two models.
pytestmark = pytest.mark.slow

PAGES = [
    "/?q=ferry",
    "/?q=oconsky&channel=Radio+Velmora",
    "/browse/",
    "/trends/?query=ferry",
    "/desk/",
    "/review/",
    "/recordings/1/?q=railway",
    "/recordings/1/story/",
    "/collections/",
    "/collections/1/",
    "/collections/1/settings/",
    "/texts/",
    "/jobs/",
    "/people/",
    "/account/",
    "/collections/1/metadata/",
    "/collections/1/repeats/",
    "/collections/1/topics/",
    "/articles/1/",
    "/collections/1/references/",
    "/collections/1/compare/",
    "/reports/",
    "/reports/1/",
    "/reports/1/recordings/1/",
]


@pytest.mark.parametrize("address", PAGES)
def test_pages_are_accessible_wide_in_light_and_on_a_phone_in_dark(page, compared, address):
    for scheme, width in (("light", 1280), ("dark", 360)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 700})
        assert page.goto(address).status == 200

        violations = Axe().run(page).response["violations"]

        serious = [v for v in violations if v["impact"] in ("serious", "critical")]
        assert [(v["id"], v["nodes"][0]["html"]) for v in serious] == []
        assert page.evaluate("() => document.documentElement.scrollWidth") <= width
