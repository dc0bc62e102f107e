from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.figure import Figure

from subspace_lab.report import montage, show_image, show_mistakes, thumbnails

RANDOM = np.random.default_rng(0)


@pytest.mark.parametrize("points", [RANDOM.random((500, 2)), RANDOM.normal(size=(60, 2)) * [1e-4, 50]])
def test_thumbnails_cover_no_point_and_no_other_and_stay_inside_the_axes(points):
    ax = Figure(figsize=(4, 3)).subplots()
    ax.scatter(*points.T)
    ax.invert_yaxis()
    thumbnails(ax, points, np.ones((len(points), 12, 9)))
    ax.figure.draw_without_rendering()
    boxes = [box.patch.get_window_extent() for box in ax.artists]
    assert len(boxes) >= 8 and ax.yaxis_inverted()
    assert not any(box.count_contains(ax.transData.transform(points)) for box in boxes)
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(ax.bbox.count_contains(box.corners()) == 4 for box in boxes)


def test_mistakes_are_drawn_above_the_images_that_they_were_taken_for():
    images = np.arange(6.0).reshape(6, 1, 1)
    figure = show_mistakes(images, images + 10, list("aabbcc"), ["a", "b", "b", "c", "c", "$a$"], most=2)
    assert [ax.images[0].get_array().item() for ax in figure.axes] == [1, 5, 11, 15]
    assert [ax.get_title() for ax in figure.axes] == ["is a", "is c", "taken for\nb", "taken for\n\\$a\\$"]
    assert figure.get_suptitle() == "3 of 6 test images are classified wrongly; here are 2"
    assert show_mistakes(images, images, range(6), range(6)).get_suptitle().startswith("All 6")
    with pytest.raises(ValueError, match="one nearest image"):
        show_mistakes(images, images[:3], range(6), range(6))
    plt.close("all")


def test_a_montage_leaves_blanks_between_the_images_and_after_the_last():
    blank = np.nan
    expected = [[1, 1, blank, 2, 2], [blank] * 5, [3, 3, blank, blank, blank]]
    np.testing.assert_array_equal(montage([[[1, 1]], [[2, 2]], [[3, 3]]], columns=2, gap=1), expected)


@pytest.mark.parametrize(("stretch", "limits"), [(False, (0, 1)), (True, (0.25, 0.5))])
def test_an_image_runs_from_black_to_white_or_over_its_own_range(stretch, limits):
    ax = Figure().subplots()
    show_image(ax, [[0.25, 0.5]], stretch=stretch)
    assert ax.images[0].get_clim() == limits
