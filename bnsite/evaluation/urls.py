from django.urls import path

from bnsite.evaluation.views import references, reports

urlpatterns = [
    path("collections/<int:pk>/references/", references.references, name="references"),
    path("references/drafts/<int:pk>/", references.draft, name="reference-draft"),
    path("recordings/<int:pk>/reference/", references.check, name="mark-checked"),
    path(
        "recordings/<int:pk>/reference/purpose/",
        references.change_purpose,
        name="reference-purpose",
    ),
    path("recordings/<int:pk>/reference/remove/", references.remove, name="remove-reference"),
    path("collections/<int:pk>/compare/", reports.compare, name="compare"),
    path("reports/", reports.reports, name="reports"),
    path("reports/<int:pk>/", reports.report, name="report"),
    path("reports/<int:pk>.<slug:suffix>", reports.export, name="export-report"),
    path("reports/<int:pk>/remove/", reports.remove, name="remove-report"),
    path("reports/<int:pk>/recordings/", reports.recordings, name="report-recordings"),
    path("reports/<int:pk>/recordings/<int:recording>/", reports.alignment, name="alignment"),
]
