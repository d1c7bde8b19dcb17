import numpy as np
import pytest
import segeval
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from segmentation.metrics import match_boundaries, window_errors

boundaries = st.lists(st.integers(1, 59), unique=True, max_size=8).map(sorted)


@given(boundaries, boundaries, st.integers(0, 10))
def test_as_many_boundaries_are_matched_as_can_be(reference, found, tolerance):
    near = np.abs(np.subtract.outer(reference, found)) <= tolerance

    best = near[linear_sum_assignment(near, maximize=True)].sum()

    assert match_boundaries(reference, found, tolerance).matched == best


@given(boundaries, boundaries)
def test_pk_and_windowdiff_agree_with_segeval(reference, found):
    masses = [np.diff([0, *own, 60]).tolist() for own in (found, reference)]

    errors = window_errors(reference, found, 60)

    assert errors.pk == pytest.approx(float(segeval.pk(*masses)))
    assert errors.windowdiff == pytest.approx(float(segeval.window_diff(*masses)))
