"""What an evaluator does on a collection's pages. The worker's loop runs in this process."""

from dataclasses import dataclass

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from bnsite.archive.models import Collection
from bnsite.evaluation.models import Comparison
from bnsite.jobs.models import Job
from tests.support.jobs import drain


@dataclass
class Evaluating:
    client: Client
    collection: Collection

    def post(self, page, client=None, **fields):
        """Send a form. A dict is files, by their names."""
        for key, files in fields.items():
            if isinstance(files, dict):
                fields[key] = [
                    SimpleUploadedFile(n, t.encode() if isinstance(t, str) else t)
                    for n, t in files.items()
                ]
        address = f"/collections/{self.collection.pk}/{page}/"
        return (client or self.client).post(address, fields, follow=True)

    def keep(self, uploads, **fields):
        """Upload files and save what matched. Return the preview."""
        preview = self.post("references", uploads=uploads, **fields)
        self.client.post(preview.request["PATH_INFO"])
        return preview.text

    def keep_output(self, system, uploads, **fields):
        return self.keep(uploads, purpose="output", system=system, **fields)

    def compare(self, **fields):
        """Return the report."""
        answer = self.post("compare", **fields)
        assert answer.redirect_chain, answer.context["form"].errors
        drain(Job.Kind.TRAIN, Job.Kind.COMPARE)
        assert not list(Job.objects.exclude(error="").values_list("error"))
        return Comparison.objects.first().report
