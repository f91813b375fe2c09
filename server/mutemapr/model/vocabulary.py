"""The features that a model has embeddings for."""

from collections.abc import Sequence

from mutemapr.model.features import PADDING


def unknown(feature: str) -> str:
    """What stands in for every feature of a namespace that the model never learnt."""
    return feature.partition(":")[0] + ":?"


class Vocabulary(dict[str, int]):
    """Feature to id. Every look-up succeeds, so new names and a grown edit language break no bundle."""

    def __init__(self, features: Sequence[str]) -> None:
        super().__init__((feature, index) for index, feature in enumerate(features, PADDING + 1))

    def __missing__(self, feature: str) -> int:
        return self.get(unknown(feature), PADDING)

    @property
    def rows(self) -> int:
        """The height of the embedding table."""
        return len(self) + 1
