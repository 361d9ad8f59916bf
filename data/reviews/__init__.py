"""The bundled sentences: 1,000 each from reviews of phones, films and restaurants.

They are UCI's Sentiment Labelled Sentences, by Kotzias, Denil, de Freitas and Smyth (2015), under
CC BY 4.0. The three files are joined, and their spaces tidied.
"""

from pathlib import Path

import numpy as np

from ..bags import as_bags
from ..dataset import Dataset
from ..schema import Column


def reviews() -> Dataset:
    lines = Path(__file__).with_name("reviews.tsv").read_text(encoding="utf-8").splitlines()
    texts, labels = zip(*(line.split("\t") for line in lines), strict=True)
    columns = (Column("sentence", bag="words"),)
    return Dataset(
        "reviews", as_bags(texts), np.array(labels, np.intp), ("bad", "good"), columns=columns
    )
