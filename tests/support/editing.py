"""Read a recording as people see it, and give it a transcript with any times."""

from bnsite.archive.models import Recording, Segmentation, Transcript
from bnsite.archive.operations import publish
from bnsite.archive.packing import pack_words
from transcription.words import Word, text_of


def spoken(text, start=0, pace=0.3, pause=0.6):
    """Words at a newsreader's pace, with no room between them but a pause after each full stop."""
    words = []
    for one in text.split():
        words.append(Word(one, round(start, 3), round(start + pace, 3), 0.9))
        start += pace + (pause if one.endswith(".") else 0)
    return words


def rescore(recording, words, firsts=(0,), gaps=()):
    """Publish these words, with a story starting at each of these indices."""
    Recording.objects.filter(pk=recording.pk).update(duration=words[-1].end + 5)
    transcript = Transcript(
        recording=recording, words=pack_words(words), language="en", settings={}, gaps=gaps
    )
    boundaries = [(words[n].start, 0.9) for n in firsts]
    publish(Segmentation(transcript=transcript, boundaries=boundaries))


def fresh(recording):
    return Recording.objects.get(pk=recording.pk)


def reads(recording):
    """Its words, with a bar between two stories."""
    return " | ".join(text_of(words) for _, words in fresh(recording).stories_with_words())


def history(client, recording):
    return client.get(f"/api/v1/recordings/{recording.pk}/history/").json()


def undo(client, recording, summary):
    """Undo the latest entry of the history that starts so."""
    entry = next(one for one in history(client, recording) if one["summary"].startswith(summary))
    return client.post(f"/api/v1/recordings/{recording.pk}/undo/", {"edit": entry["id"]})
