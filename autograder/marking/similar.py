"""An order in which each answer is followed by the one most like it."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

from ..files import digest

_WORDS = 400


def chain(texts: Iterable[str]) -> list[str]:
    """By the cosine of their TF-IDF weights. It depends on the texts alone, not on their order."""
    texts = sorted(set(texts), key=digest)
    words = [set(re.findall(r"\w{2,6}", text.lower())) for text in texts]
    counts = Counter(word for each in words for word in sorted(each))
    shared = {word: n for n, (word, count) in enumerate(counts.most_common(_WORDS)) if count > 1}
    vectors = np.zeros((len(texts), len(shared)), np.float32)
    for row, each in zip(vectors, words):
        row[[shared[word] for word in each if word in shared]] = 1
    vectors *= np.log(len(texts) / vectors.sum(axis=0))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    order, taken, at = [], np.zeros(len(texts), bool), 0
    for _ in texts:
        order.append(texts[at])
        taken[at] = True
        at = int(np.where(taken, -1, vectors @ vectors[at]).argmax())
    return order
