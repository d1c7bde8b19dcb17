from transcription.phonetics.confusion import Confusions, count_confusions


def test_equal_pronunciations_are_no_distance_apart():
    assert Confusions({}).distance("pat", "pat") == 0


def test_confusions_start_from_phonetic_similarity():
    prior = Confusions({})

    assert prior.distance("pat", "bat") < prior.distance("pat", "lat")


def test_confusions_learn_from_counts():
    learnt = Confusions(count_confusions([("kat", "mat")] * 50))

    assert learnt.distance("kat", "mat") < Confusions({}).distance("kat", "mat") / 2
