"""All the templates. Numbers 1 to 36 and their names are those of the paper's Table 2."""

from mutemapr.templates import (
    calls,
    conditions,
    datatypes,
    division,
    guards,
    operators,
    statements,
    values,
    wrapping,
)

_FAMILIES = (calls, conditions, datatypes, division, guards, operators, statements, values, wrapping)

TEMPLATES = sorted((each for family in _FAMILIES for each in family.TEMPLATES), key=lambda each: each.number)
BY_NAME = {template.name: template for template in TEMPLATES}
FREE_REWRITE = "MSL"
