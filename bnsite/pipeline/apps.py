from importlib import import_module

from django.apps import AppConfig


class PipelineConfig(AppConfig):
    name = "bnsite.pipeline"

    def ready(self) -> None:
        import_module("bnsite.pipeline.triggers")
