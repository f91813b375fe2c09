"""How often each template should plant a fault."""

from collections import Counter
from collections.abc import Mapping

from mutemapr.templates.catalogue import TEMPLATES
from mutemapr.templates.recognition import recognise_near
from mutemapr_training.corpus.dataset import Sample, snapshot_of

FLOOR = 0.006  # so that the rare templates are learnt too


def template_of(sample: Sample) -> str | None:
    """The template that expresses a one-fault sample's fix, if one does."""
    found = recognise_near(snapshot_of(sample), sample.faults[0].splices)
    edit = found[1].edit() if found else None
    return edit.template if edit else None


def template_weights(counts: Mapping[str, int]) -> dict[str, float]:
    """Each reversible template's share of the real fixes, but no less than the floor."""
    real = Counter({t.name: counts.get(t.name, 0) for t in TEMPLATES if t.reverse})
    return {name: max(count / max(real.total(), 1), FLOOR) for name, count in real.items()}
