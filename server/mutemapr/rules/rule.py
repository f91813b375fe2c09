"""The reasons for which the mask forbids an action."""

from enum import IntEnum

from mutemapr.java.types.kinds import Answer


class Rule(IntEnum):
    """Rules 1 to 7 carry the numbers of the paper's Table 3. All but the last keep the code compiling."""

    DIVISOR_IS_NUMERIC = 1
    DIVIDEND_IS_NUMERIC = 2
    METHOD_TAKES_SAME_ARGUMENTS = 3
    ARGUMENT_FITS_PARAMETER = 4
    RETURNED_VALUE_FITS = 5
    VARIABLE_FITS = 6
    GENERATED_ARGUMENT_FITS = 7
    VALUE_FITS = 8
    OPERANDS_FIT = 9
    NULL_CHECK_ON_REFERENCE = 10
    NAME_IN_SCOPE = 11
    INSTANCE_AT_HAND = 12
    ASSIGNED_BEFORE_USE = 13
    TARGET_IS_WRITABLE = 14
    JUMP_HAS_TARGET = 15
    CODE_IS_REACHABLE = 16
    PATHS_STAY_COMPLETE = 17
    EXCEPTION_IS_HANDLED = 18
    CATCH_HAS_THROWER = 19
    TYPE_IS_INSTANTIABLE = 20
    IS_A_STATEMENT = 21
    HOLES_CAN_BE_FILLED = 22
    TESTED_VALUE_MAY_BE_NULL = 23

    def unless(self, holds: Answer) -> "Rule | None":
        """This rule as a veto. Only a sure "no" masks."""
        return self if holds is False else None
