"""Small generated inputs for the tests of Python, Spark and installing."""

import random

GOOD = ["great", "superb", "loved it", "très bien", "charming"]
BAD = ["awful", "dull", "hated it", "très mal", "tedious"]
FILLER = ["the", "film", "plot", "was", "and", "cast", "so", "really", "a", "story"]


def make_reviews(rows, seed=0):
    """Texts, and labels of 1 or 0 that one phrase in each text gives away."""
    draw = random.Random(seed)
    texts, labels = [], []
    for _ in range(rows):
        labels.append(draw.randrange(2))
        words = [draw.choice(GOOD if labels[-1] else BAD), *draw.choices(FILLER, k=5)]
        draw.shuffle(words)
        texts.append(" ".join(words))
    return texts, labels


def write_reviews(path, rows, seed=0, header=True):
    texts, labels = make_reviews(rows, seed)
    lines = [f"{label}\t{text}\n" for label, text in zip(labels, texts, strict=True)]
    path.write_text("label\ttext\n" * header + "".join(lines))
    return texts, labels
