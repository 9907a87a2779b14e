"""Puts each label on a side of its point where it hides little."""

import numpy as np

from cfcore.arrays import Matrix

TYPICAL_WIDTH = 320  # pixels; the server cannot know the real one
LETTER, LINE, DOT = 6.2, 13, 11  # sizes in pixels
SIDES = np.array([(0, -1), (1, 0), (-1, 0), (0, 1), (1, -1), (-1, 1), (1, 1), (-1, -1), (0, -2), (0, 2)])


def pixels_of(points: Matrix, height: float, width: float = TYPICAL_WIDTH) -> Matrix:
    """Roughly where a chart that just covers these points draws them, from its top left corner."""
    places = points[:, :2] * (1, -1)
    return (places - places.min(axis=0)) / (np.ptp(places, axis=0) + 1e-12) * (width, height)


def label_offsets(pixels: Matrix, labels: list[str], width: float = TYPICAL_WIDTH, sides: Matrix = SIDES) -> Matrix:
    """How far each label's center is from its point, in pixels. The first labels have the first choice."""
    offsets, count = np.zeros_like(pixels), len(pixels)
    centers, sizes = np.vstack([pixels, pixels]), np.zeros((2 * count, 2))  # the dots, then their labels
    sizes[:count] = DOT
    for n, label in enumerate(labels):
        if label:
            size = np.array([LETTER * len(label), LINE])
            options = pixels[n] + sides * (size + DOT) / 2
            overlaps = np.maximum((size + sizes) / 2 - np.abs(options[:, None] - centers), 0).prod(axis=2) @ (
                sizes[:, 0] > 0
            )
            outside = np.maximum(np.abs(options[:, 0] - width / 2) + size[0] / 2 - width / 2 - 24, 0) * LINE
            best = options[np.argmin(overlaps + outside + np.arange(len(sides)))]
            offsets[n], centers[count + n], sizes[count + n] = best - pixels[n], best, size
    return offsets
