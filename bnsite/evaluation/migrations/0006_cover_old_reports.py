"""Note which recordings each report scored, and take out those that were deleted earlier."""

from typing import Any

from django.db import migrations

from bnsite.evaluation.breakdown import every_recording
from bnsite.evaluation.redaction import Loss, redact_plan, redact_report


def cover(apps: Any, _: Any) -> None:
    comparisons = apps.get_model("evaluation", "Comparison")._base_manager
    coverage = apps.get_model("evaluation", "Coverage")
    present = set(apps.get_model("archive", "Recording")._base_manager.values_list("pk", flat=True))
    for draft in apps.get_model("evaluation", "Draft").objects.iterator(1):
        draft.items = [
            item | {"script": None} if item["fault"] else item
            for item in draft.items
            if item["recording"] is None or item["recording"] in present
        ]
        draft.save(update_fields=["items"])
    for pk in list(comparisons.filter(report__isnull=False).values_list("pk", flat=True)):
        comparison = comparisons.get(pk=pk)
        report = comparison.report
        scored = {entry["id"] for entry in every_recording(report)}
        coverage.objects.bulk_create(
            coverage(comparison_id=pk, recording_id=one) for one in scored & present
        )
        if lost := scored - present:
            # Their alignments are gone, so nothing tells which of these words were theirs.
            for system in report["systems"]:
                system |= {"confusions": [], "phones": {}}
            if report["retrieval"]:
                report["retrieval"]["weights"] = []
            redact_plan(comparison.plan, Loss(lost))
            redact_report(report, Loss(lost))
            comparison.save(update_fields=["plan", "report"])


class Migration(migrations.Migration):
    dependencies = [("evaluation", "0005_bin_and_coverage")]

    operations = [migrations.RunPython(cover, migrations.RunPython.noop)]
