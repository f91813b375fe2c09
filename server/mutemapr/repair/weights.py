"""All the numbers that decide what the user is told: which lines are suspected, and which fix comes first.

What is merely tried first is decided elsewhere, and changes neither.
"""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Weights:
    # The belief in a statement is e to the weighted sum of its *signs*. These need only the first test run.
    first_look: dict[str, float] = field(
        default_factory=lambda: {
            "ochiai": 2.0,  # of its logarithm, as are the next two
            "recency": 1.0,
            "model": 1.0,
            "throws": 2.1,  # the fault is often where it shows
            "on_stack": 0.7,  # a caller passed the wrong value
            "class_named": 0.7,  # tests are named after the class and the method that they are about
            "method_named": 0.7,
            "near_earlier_edit": 0.7,  # the parts of one fix lie close together
            "constant": -0.7,  # it has the signs of its user, which may as well be wrong itself
            "folded_jump": -1.2,  # it has those of the test before it, and may never have run
        }
    )
    # Once the failing runs have been examined. `benchmarks/diagnosis.py --fit` gives these.
    second_look: dict[str, float] = field(
        default_factory=lambda: {
            "ochiai": 1.96,
            "recency": 0.65,
            "model": 0.97,
            "throws": 1.05,
            "on_stack": 0.35,
            "class_named": 0.77,
            "constant": -0.22,
            "folded_jump": -0.61,
            # Each is a mean over the runs.
            "in_slice": 0.51,  # the failure rests on it
            "member_in_slice": 0.72,  # or on a neighbour, as where a statement is missing
            "closeness": 0.4,  # to the failure, in the slice
            "age": -0.8,  # the share of the run that came after it
            "helps": 0.43,  # another value there takes the test further, or to its end
            "helps_last": 0.85,  # and does so at the last evaluation
            "boundary": 0.49,  # or where the sides of `<` or its like were equal
            "helps_many": 1.17,  # times the logarithm of the number of runs
            "member_helps": 0.58,
            "flipped_in_vain": -0.74,
            "rarity": 0.44,  # it had a kind of value that passing tests seldom have
            # The failing tests, and their names.
            "failures_elsewhere": -0.86,  # the logarithm of how many never ran it
            "class_tested": 0.53,  # as Cart by CartTest
            "words_of_test": 0.36,
            "member_words_of_test": 0.29,
            # Its shape.
            "operators": 0.39,  # the logarithm of how many it has, numbers and booleans included
            "opens_member": -0.72,
            "delegates": 0.07,  # a call is all that its method does
            "is_throw": -0.7,
            "guards_throw": -0.96,
        }
    )
    ran_long_before: float = 0.1  # what ran only early in a test has mostly passed its assertions
    # Added to either, for the most that one of the statement's edits has done to a failing test.
    after_edits: dict[str, float] = field(
        default_factory=lambda: {"edit_passes": 1.1, "edit_gets_further": 0.7, "edit_changes_failure": 0.3}
    )
    # Factors. These two also get the belief of the best statement that is neither, and so come first.
    recently_changed: float = 8.0
    in_culprit: float = 8.0

    # Costs are minus the logs of probabilities. A patch's is that of its statements and of its edits.
    at_all_copies: float = -0.5  # where the tests cannot tell, every copy of a wrong expression is wrong
    at_twin: float = 0.5  # the probability that a statement which looks just the same has the same fault
    other_failure_fixed: float = -30.0  # one more green test outweighs any probability
    most_other_failures: int = 10  # more show only that the same fault had many tests
    # An edit that brings back old code: at the least, for each of its tokens, and if it is a mere guess.
    restoration: float = 1.5
    token_restored: float = 0.05
    doubt_of_restoration: float = 3.0
    # Any patch, where a change has turned the tests red.
    token_taken_back: float = 0.3
    most_tokens_taken_back: int = 30  # so that undoing it all still beats a patch that behaves wrongly
    # For the logarithm of the number of inputs on which it departs from the old version.
    departure_added: float = 4.0
    departure_kept: float = 1.5  # the user may have meant these
    not_compared: float = 3.0
    # By a warning's code. People do fix bugs by deleting a statement, far more often than in the other ways.
    warnings: dict[str, float] = field(
        default_factory=lambda: {"only-removes": 1.5, "constant-condition": 5.0, "swallows-exception": 5.0}
    )

    # The log-odds that a fix is right, where a culprit is known. Otherwise the bundle's fitted ones count.
    after_a_change: dict[str, float] = field(
        default_factory=lambda: {
            "bias": 0.5,
            "cost_per_edit": -0.1,
            "share_of_group": 2.5,
            "departs": -1.5,  # from the old version, or was not compared with it
            "takes_back_much": -2.0,
            "dodges": -2.0,
        }
    )
    # Of the confidence, for each grade.
    least_for_likely: float = 0.75
    least_for_uncertain: float = 0.2


WEIGHTS = Weights()
