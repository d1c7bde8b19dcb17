import json

import pytest

from bnsite.commands import segment, train_segmenter
from segmentation.methods.fusion import training
from tests.support.stories import STORIES, f_score


def test_segment_prints_a_line_for_each_file(tmp_path, capsys):
    (tmp_path / "a.txt").write_text("\n".join(STORIES[:3]))

    status = segment.main(["missing", str(tmp_path / "a.txt"), "--format", "json", "--details"])

    printed = capsys.readouterr()
    first, second, third = json.loads(printed.out)["stories"]
    assert status == 1
    assert printed.err.startswith("missing: the file cannot be read")
    assert first["first_word"] == 0
    assert second["first_word"] == len(STORIES[0].split())
    assert "Daniel Ferrante" in third["names"]["people"]


@pytest.mark.slow
def test_trained_weights_are_used_in_place_of_the_shipped(tmp_path, monkeypatch, english):
    monkeypatch.setattr(training, "STEPS", 60)
    monkeypatch.setattr(training, "MEMBERS", 1)
    # These teach it that every sentence is a story, which the shipped weights never say.
    sentences = [f"{sentence}." for story in STORIES for sentence in story[:-1].split(". ")]
    (tmp_path / "a.jsonl").write_text(json.dumps({"segments": sentences}))
    shipped = f_score(sentences, "fusion", english)

    train_segmenter.main([str(tmp_path / "a.jsonl"), "--output", str(tmp_path / "a.npz")])
    monkeypatch.setenv("BNSITE_FUSION_WEIGHTS", str(tmp_path / "a.npz"))

    assert f_score(sentences, "fusion", english) > shipped + 0.2
