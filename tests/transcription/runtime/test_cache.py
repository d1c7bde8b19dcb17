import pytest

from transcription.runtime.cache import SIZES, built_once

FILES = {"model.json": '{"kind": "ctc"}', "words/words.txt": "storm\nsea"}


def build(folder):
    (folder / "words").mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text)


def contents(folder):
    return {name: (folder / name).read_text() for name in FILES}


@pytest.mark.parametrize("name", [*FILES, SIZES])
def test_a_folder_with_a_file_cut_short_is_built_again(tmp_path, name):
    path = built_once(tmp_path / "a", build) / name
    path.write_text(path.read_text()[:5])

    assert contents(built_once(tmp_path / "a", build)) == FILES
    assert [path.name for path in tmp_path.glob("*/")] == ["a"]


def test_an_earlier_versions_folder_is_kept_until_it_is_damaged(tmp_path):
    (folder := tmp_path / "a").mkdir()
    build(folder)
    (folder / "weights").write_text("12345")
    built_once(folder, lambda draft: pytest.fail("It was whole."))

    (folder / "weights").write_text("12")

    assert not (built_once(folder, build) / "weights").exists()


def test_a_damaged_folder_stays_if_it_cannot_be_built_again(tmp_path):
    folder = built_once(tmp_path / "a", build)
    (folder / "model.json").unlink()

    with pytest.raises(ZeroDivisionError):
        built_once(folder, lambda draft: 1 / 0)

    assert (folder / "words/words.txt").exists()
