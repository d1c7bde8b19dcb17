"""Filters by a related row's id that say nothing of whether that row exists."""

from typing import Any

from django import forms
from django.db import models
from django_filters import rest_framework as filters


class IdFilter(filters.Filter):
    field_class = forms.IntegerField

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options, min_value=0, max_value=2**62)


class Filters(filters.FilterSet):
    FILTER_DEFAULTS = filters.FilterSet.FILTER_DEFAULTS | {
        models.ForeignKey: {"filter_class": IdFilter}
    }


class Backend(filters.DjangoFilterBackend):
    filterset_base = Filters
