"""Read the forms of a page, and send them as a browser would."""

from dataclasses import dataclass, field, replace
from urllib.parse import urljoin, urlsplit

import lxml.html
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import resolve

ORIGIN = "http://testserver"


@dataclass(frozen=True)
class Press:
    """One button of one form, with all that pressing it would send."""

    page: str
    action: str
    label: str
    fields: dict
    # What the person has read: the form and, if it is its page's only one, the page.
    words: str = ""
    # Field -> (name, content).
    files: dict = field(default_factory=dict)

    @property
    def route(self):
        return resolve(urlsplit(self.action).path).url_name

    def filled(self, **values):
        files = {name: value for name, value in values.items() if isinstance(value, tuple)}
        typed = {name: value for name, value in values.items() if name not in files}
        return replace(self, fields=self.fields | typed, files=self.files | files)


def presses_in(response):
    if "html" not in response.get("Content-Type", "") or not response.content:
        return []
    return list(
        _presses(lxml.html.fromstring(response.text), response.wsgi_request.get_full_path())
    )


def _presses(main, address):
    for form in main.xpath("//form[@method='post']"):
        fields = {}
        for name, value in form.form_values():
            fields.setdefault(name, []).append(value)
        is_alone = main.xpath("//main//form[@method='post']") == [form]
        words = " ".join((main if is_alone else form).text_content().split())
        buttons = ".//button[not(@form)] | //button[@form=$id]"
        submitting = f"({buttons})[not(@type='button' or @formmethod or @disabled)]"
        for button in form.xpath(submitting, id=form.get("id", "")):
            own = {button.get("name"): [button.get("value", "")]} if button.get("name") else {}
            action = urljoin(address, button.get("formaction") or form.get("action") or address)
            yield Press(address, action, button.text_content().strip(), fields | own, words)


class Browser(Client):
    def __init__(self):
        super().__init__(enforce_csrf_checks=True)

    def button(self, page, label):
        """Return the first button with this label, in a response or at an address."""
        page = self.get(page) if isinstance(page, str) else page
        return next(press for press in presses_in(page) if press.label.startswith(label))

    def press(self, press, follow=False, **headers):
        files = {name: SimpleUploadedFile(*file) for name, file in press.files.items()}
        headers = {"Origin": ORIGIN, "Referer": ORIGIN + press.page} | headers
        return self.post(press.action, press.fields | files, follow=follow, headers=headers)

    def log_in(self, name, password, page="/login/"):
        return self.press(self.button(page, "Log in").filled(username=name, password=password))
