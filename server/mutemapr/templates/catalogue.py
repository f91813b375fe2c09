"""All the templates. Numbers 1 to 36 and their names are those of the paper's Table 2."""

from mutemapr.templates import (
    branches,
    calls,
    chains,
    comparators,
    conditions,
    datatypes,
    division,
    elements,
    equality,
    grouping,
    guards,
    handlers,
    locals,
    moves,
    nullsafe,
    operators,
    predicates,
    references,
    renaming,
    rounding,
    statements,
    switches,
    texts,
    transplants,
    values,
    widening,
    wrapping,
)

_FAMILIES = (
    branches,
    calls,
    chains,
    comparators,
    conditions,
    datatypes,
    division,
    elements,
    equality,
    grouping,
    guards,
    handlers,
    locals,
    moves,
    nullsafe,
    operators,
    predicates,
    references,
    renaming,
    rounding,
    statements,
    switches,
    texts,
    transplants,
    values,
    widening,
    wrapping,
)

TEMPLATES = sorted((each for family in _FAMILIES for each in family.TEMPLATES), key=lambda each: each.number)
BY_NAME = {template.name: template for template in TEMPLATES}
FREE_REWRITE = "MSL"
DECLARATION = "ILV2"
TRANSPLANT = "ITP1"
