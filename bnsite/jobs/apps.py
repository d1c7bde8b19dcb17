from django.apps import AppConfig


class JobsConfig(AppConfig):
    name = "bnsite.jobs"
    # Databases and backups know this app's migrations and tables by this label.
    label = "pipeline"
