"""All the templates. Numbers 1 to 36 and their names are those of the paper's Table 2."""

from mutemapr.templates import (
    branches,
    calls,
    conditions,
    datatypes,
    division,
    guards,
    handlers,
    moves,
    nullsafe,
    operators,
    statements,
    values,
    wrapping,
)

_FAMILIES = (
    branches,
    calls,
    conditions,
    datatypes,
    division,
    guards,
    handlers,
    moves,
    nullsafe,
    operators,
    statements,
    values,
    wrapping,
)

TEMPLATES = sorted((each for family in _FAMILIES for each in family.TEMPLATES), key=lambda each: each.number)
BY_NAME = {template.name: template for template in TEMPLATES}
FREE_REWRITE = "MSL"
