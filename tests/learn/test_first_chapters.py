"""The claims of chapters 1 and 2, against sums made by hand from the film club's matrix."""

import numpy as np

from cfcore import Baseline
from cfui.features.learn.club import CLUB
from tests.learn.reading import MATRIX, figure, prose, right_answer

ANA, BEN, CHLOE = MATRIX[:3]


def test_the_blank():
    assert (ANA[:3], CHLOE[1:3], [r for r in BEN if r]) == ([5, 5, None], [5, 5], [3, 1, 4])
    text = prose("blank")
    assert "6 rows and 7 columns, which makes 42 cells. Of those, 29 hold a rating and 13 are" in text
    assert "only 3 films, and his average is 2.67. With zeros it sinks to 1.14" in text  # 8/3 and 8/7
    assert all(None in row for row in MATRIX), "nobody has seen everything, so every average falls"
    assert "Ben fell most, from 2.67 to 1.14" in figure("blank", "zeros", zeros=1)
    assert "harsher" in right_answer("blank", "zeros") and "You say 4" in figure("blank", "matrix", guess=4)


def test_averages():
    mean, ana, film, dune = 93 / 29, 20 / 6, 11 / 4, 16 / 4
    text = prose("averages")
    assert f"29 ratings add up to 93, so the mean is {mean:.3f}" in text and f"≈ {ana + film - mean:.2f}" in text
    assert 0 < ana - mean < (mean - film) / 3 and right_answer("averages", "direction").startswith("Below")
    assert f"give Dune {ana + dune - mean:.2f}, and she gave it 5. The {5 - ana - dune + mean:.2f} that" in text
    assert f"For Ana and Dune, averages say {ana + dune - mean:.2f} . The real rating is 5" in figure(
        "averages", "arrows", item=1
    )
    assert len({tuple(np.argsort(row.round(9))) for row in Baseline().fit(CLUB).estimate_all().values}) == 1
