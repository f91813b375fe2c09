"""Chooses the features that get an embedding."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from mutemapr.model.vocabulary import Vocabulary, unknown
from mutemapr_training.train.chunks import Chunk

NAMES = ("name:", "word:")
_OPEN = (*NAMES, "type:", "want-type:")  # their values come from people's code
_SHARED_BY = 3  # repositories


def choose_vocabulary(chunks: Sequence[Chunk], open_features: int) -> Vocabulary:
    """Every feature of a closed set, and those names and types that the most repositories share."""
    by_repository: dict[str, set[str]] = defaultdict(set)
    for chunk in chunks:
        for repository, ids in chunk.uses.items():
            by_repository[repository].update(chunk.features[number - 1] for number in ids)
    spread = Counter(feature for features in by_repository.values() for feature in features)
    closed = {unknown(feature) if feature.startswith(_OPEN) else feature for feature in spread}
    closed |= {unknown(feature) for feature in closed}
    shared = [feature for feature in spread if feature.startswith(_OPEN) and spread[feature] >= _SHARED_BY]
    shared.sort(key=lambda feature: (-spread[feature], feature))
    return Vocabulary([*sorted(closed), *shared[:open_features]])
