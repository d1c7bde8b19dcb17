from datetime import date, time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bnsite.core.dates import (
    Airing,
    AmbiguousDateError,
    DateError,
    read_airing,
    read_time,
    read_zone,
)

DAY = date(2024, 3, 4)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        *((text, Airing(DAY)) for text in [
            "2024-03-04", "2024/3/4", "20240304", "4 March 2024", "Mon, March 4th, 2024", "04-Mar-24",
            "4 de marzo de 2024", "4. märts 2024", "4 Mac 2024",
        ]),
        ("31.03.98", Airing(date(1998, 3, 31))),
        ("2024-03-04 00:00", Airing(DAY, time(0))),
        ("2024-03-04 18.30", Airing(DAY, time(18, 30))),
        ("2024-03-04T18:30:00Z", Airing(DAY, time(18, 30), "UTC")),
        ("2024-03-04T23:30-05:00", Airing(DAY, time(23, 30), "-05:00")),
        ("4 March 2024 6:30 PM UTC+2", Airing(DAY, time(18, 30), "+02:00")),
    ],
)  # fmt: skip
def test_dates_are_read_as_people_write_them(written, expected):
    assert read_airing(written) == expected


@pytest.mark.parametrize(
    "written", ["2024", "March 2024", "4 March", "31/02/2024", "45355", "soon", "9" * 99]
)
def test_no_part_of_a_date_is_made_up(written):
    with pytest.raises(DateError):
        read_airing(written)


@given(st.dates(date(1970, 1, 1), date(2026, 1, 1)), st.sampled_from("/.-"), st.sampled_from("Yy"))
def test_a_date_of_numbers_is_right_or_asked_about(day, mark, year):
    for order, form in (("day-first", "%d{0}%m{0}%{1}"), ("month-first", "%m{0}%d{0}%{1}")):
        written = day.strftime(form.format(mark, year))
        assert read_airing(written, order).date == day
        if day.day <= 12 and day.day != day.month:
            with pytest.raises(AmbiguousDateError):
                read_airing(written)


def test_times_are_read_as_people_write_them():
    assert {read_time(text)[0] for text in ("18:30", "1830", "18.30", "6:30 pm", "18h30")} == {
        time(18, 30)
    }


def test_zones_are_read_by_name_or_offset():
    assert [read_zone(text) for text in ("europe/tallinn", "UTC+2", "-0530")] == [
        "Europe/Tallinn",
        "+02:00",
        "-05:30",
    ]
