import json
from datetime import date

import pytest
from django.core.management import CommandError, call_command

from bnsite.archive.models import Recording
from bnsite.jobs.models import Job
from tests.support.jobs import drain
from tests.support.searching import search

ROWS = [
    {
        "id": "a 1",
        "text": "Ferry crews ended their strike, said Helena Brask.",
        "date": "31/03/2024",
    },
    {
        "ID": 2,
        "Text": "Puffins are nesting on the cliffs.",
        "title": "Spring",
        "date": "01/04/2024",
    },
]


@pytest.fixture
def run(db, tmp_path, capsys):
    def command(*arguments, rows=ROWS):
        path = tmp_path / "rows.jsonl"
        path.write_text("\n\n".join(map(json.dumps, rows)))
        call_command(*(str(path) if one == "FILE" else one for one in arguments))
        return capsys.readouterr().out

    return command


def test_rows_become_stories_that_a_run_names_by_their_ids(run):
    assert "2 added" in run("import", "FILE", "--collection", "Wire", "--wait")
    queries = [{"id": "q1", "text": "seabirds breeding"}, {"id": "q2", "text": "strikes"}]

    lines = run(
        "search", "--queries", "FILE", "--collection", "wire", "--format", "trec", rows=queries
    )

    assert lines.splitlines() == ["q1 Q0 2 1 1.00000000 bnsite", "q2 Q0 a%201 1 1.00000000 bnsite"]
    assert Recording.objects.get(source_id="2").date == date(2024, 4, 1)
    assert "Spring\n  Wire · 2 · 1 April 2024" in run("search", "spring")


def test_a_text_gets_names_later_and_has_a_page_without_times(run, admin):
    run("import", "FILE", "--collection", "Wire")
    drain(Job.Kind.NAME)

    story = search("name:brask").page()[0].story
    assert "Imported text" in admin.get(story.get_absolute_url()).text
    assert admin.get(f"/recordings/{story.recording_id}/export/?format=srt").status_code == 400


def test_importing_again_updates_what_changed_and_adds_nothing(run):
    run("import", "FILE", "--collection", "Wire")

    changed = [ROWS[0], ROWS[1] | {"Text": "Gannets are nesting."}]
    assert "1 updated, 1 unchanged" in run("import", "FILE", "--collection", "Wire", rows=changed)
    assert search().total == 2
    assert search("puffins").total == 0
    assert search("gannets").total == 1


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"id": "b"}, 'Line 3 of .* has no "text"'),
        ({"text": "x"}, 'has no "id"'),
        ({"id": "a", "text": "x"}, "repeats the id “a” of line 1"),
        ({"id": "b", "text": "x", "date": "01/02/2024"}, "1 February 2024 or 2 January.*--dates"),
        ({"id": "b", "text": "x", "date": "March 2024"}, "not a whole date"),
        ({"id": "b", "text": "x\0"}, "not text"),
        ([], "not a JSON object"),
    ],
)
def test_one_bad_row_is_named_and_nothing_is_imported(run, row, cause):
    with pytest.raises(CommandError, match=cause):
        run("import", "FILE", "--collection", "Wire", rows=[{"id": "a", "text": "Storm."}, row])

    assert not Recording.objects.exists()
