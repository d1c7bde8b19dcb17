from bnsite.evaluation.verdict import verdict


def on_words(p=0.5, **rates):
    table = [[p.get(name, 0.001) if isinstance(p, dict) else p for name in rates]] * len(rates)
    systems = [{"name": name, "wer": rate} for name, rate in rates.items()]
    return verdict({"systems": systems, "tests": {"p": table}, "segmentation": None})


def on_boundaries(true=4, **matched):
    rows = [{"method": m, "text": "recognised", "f": [n / 4]} for m, n in matched.items()]
    found = {f"{m}|recognised": {"counts": [n, true, true]} for m, n in matched.items()}
    recordings = [{"true": [1] * true, "found": found}] * 7
    figures = {"rows": rows, "recordings": recordings, "chosen": 0, "tolerances": [5], "unit": "s"}
    return verdict({"systems": [], "segmentation": figures})


def test_every_system_that_ties_is_named():
    assert on_words(A=0.1, B=0.2, C=0.1, D=0.1, E=0.1) == (
        "A, C, D and E tie for the lowest word error rate, 10.0%."
    )
    assert "against 20.0% for B and C:" in on_words(A=0.1, B=0.2, C=0.2)
    assert on_boundaries(a=3, b=3, c=1, d=3) == (
        "On story boundaries, a, b and d tie, with an F of 0.75, within 5 s."
    )


def test_a_small_lead_is_not_printed_as_none():
    assert "10.000% against 10.002% for B: 0.002 points, or under 1%" in on_words(A=0.1, B=0.10002)


def test_a_significant_lead_over_the_second_is_not_claimed_over_the_third():
    assert on_words({"C": 0.3}, A=0.1, B=0.2, C=0.3).endswith("but its lead over C is not.")


def test_the_best_of_many_segmenters_needs_more_evidence_than_the_better_of_two():
    assert "That is significant" in on_boundaries(a=4, b=3)
    assert "That is not significant" in on_boundaries(a=4, b=3, c=2, d=1)


def test_nobody_leads_where_there_was_nothing_to_find():
    assert "hold no story boundaries" in on_boundaries(true=0, a=4, b=0)
