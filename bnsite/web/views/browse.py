"""One day's broadcasts, channel by channel."""

import calendar
from datetime import date
from itertools import groupby

from django import forms
from django.db.models import Count, F, Max, Min
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from bnsite.archive.models import Recording
from bnsite.core.forms import DayField, cleaned

MOST_RECORDINGS = 60


class DayForm(forms.Form):
    day = DayField(required=False)
    channel = forms.CharField(required=False)


@require_safe
def browse(request: HttpRequest) -> HttpResponse:
    asked = cleaned(DayForm(request.GET))
    every = Recording.objects.visible_to(request.user).exclude(date=None)
    recordings = every.filter(channel=asked["channel"]) if asked["channel"] else every
    day = asked["day"] or recordings.aggregate(day=Max("date"))["day"]
    if not day:
        return render(request, "archive/browse.html")
    weeks = calendar.Calendar().monthdatescalendar(day.year, day.month)
    month = recordings.filter(date__range=(weeks[0][0], weeks[-1][-1]))
    counts: dict[date, int] = dict(month.values_list("date").annotate(Count("pk")))
    listed = (
        recordings.filter(date=day)
        .select_related("collection")
        .prefetch_related("stories")
        .order_by("channel", F("time").asc(nulls_last=True), "pk")[:MOST_RECORDINGS]
    )
    channels = every.filter(date=day).exclude(channel="").values_list("channel")
    context = {
        "day": day,
        "channel": asked["channel"],
        "channels": channels.annotate(Count("pk")).order_by("channel"),
        "weeks": [[(one, counts.get(one)) for one in week] for week in weeks],
        "before": recordings.filter(date__lt=day).aggregate(day=Max("date"))["day"],
        "after": recordings.filter(date__gt=day).aggregate(day=Min("date"))["day"],
        "schedule": [(name, list(own)) for name, own in groupby(listed, lambda r: r.channel)],
        "left_out": counts.get(day, 0) - len(listed),
    }
    return render(request, "archive/browse.html", context)
