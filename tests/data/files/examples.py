"""One small table, from which the tests make their files."""

import numpy as np

X = np.array([[1.5, -2.25, 1003.5], [4.125, 5.5, 6], [-7.5, 8, 9.75], [0.5, 1, 2000], [3, 2.5, 1], [9, 0.25, 4]])
LABELS = ["Größe", "NA", "007"] * 2
ROWS = [["length", "width", "depth", "kind"], *([*row, label] for row, label in zip(X.tolist(), LABELS))]
TEXT = "".join(",".join(map(str, row)) + "\n" for row in ROWS)
BODY = TEXT.partition("\n")[2]
Y = np.array([1, 2, 10, 1, 2, 10])


def labels_of(dataset):
    return [dataset.class_names[code] if code >= 0 else None for code in dataset.y]


def with_column(name, cells):
    return "".join(f"{cell},{line}\n" for cell, line in zip([name, *cells], TEXT.splitlines()))


def notes_of(dataset):
    return " ".join(dataset.notes)
