"""Each edit here is one that the grammar can write, javac refuses, and the named rule masks."""

import pytest

from mutemapr.java.types.index import Index
from mutemapr.rules.rule import Rule
from mutemapr.templates.catalogue import BY_NAME
from mutemapr.templates.derivation import Derivation
from tests.snippets import derive, marked, method

STATIC = "int count;\nstatic int zero(int n) {\n    %s\n}"
FINAL = "final int size;\nSample(String s) {\n    %s\n}"
READS = "void read() throws java.io.IOException {}"
TRY = "try {\n    %s\n} catch (java.io.IOException e) {\n}"

REFUSED = [
    (Rule.METHOD_TAKES_SAME_ARGUMENTS, "MMIE1", "»t = s.concat(t);", "t = s.repeat(t);"),
    (Rule.ARGUMENT_FITS_PARAMETER, "MMIE2", "»i = s.indexOf(t, j);", "i = s.indexOf(j, t);"),
    (Rule.ARGUMENT_FITS_PARAMETER, "MMIE3", "»t = s.concat(t);", "t = s.concat();"),
    (Rule.RETURNED_VALUE_FITS, "MRS1", "»return i;", "return big;", "int"),
    (Rule.VARIABLE_FITS, "MV1", "»names.add(s);", "names.add(o);"),
    (Rule.GENERATED_ARGUMENT_FITS, "IMS1", "»i++;", "names.add(o);\ni++;"),
    (Rule.GENERATED_ARGUMENT_FITS, "MSL", "»i++;", "s.charAt(big);"),
    (Rule.VALUE_FITS, "MLE1", "»i = 1;", 'i = "";'),
    (Rule.VALUE_FITS, "MIDO2", "»i = i / j;", "i = (double) i / j;"),
    (Rule.OPERANDS_FIT, "MO1", "»on = s == t;", "on = s < t;"),
    (Rule.NULL_CHECK_ON_REFERENCE, "INPC1", "»j = i;", "if (i != null) {\n    j = i;\n}"),
    (Rule.NAME_IN_SCOPE, "RBS1", "»int n = 1;\ni = n;", "i = n;"),
    (Rule.NAME_IN_SCOPE, "MCE2", "»on = o instanceof String x && x.isEmpty();", "on = x.isEmpty();"),
    (Rule.ASSIGNED_BEFORE_USE, "MV1", "int n;\n»j = i;", "int n;\nj = n;"),
    (Rule.ASSIGNED_BEFORE_USE, "MS1", "int n = 1;\n»i = n;", "i = n;\nint n = 1;"),
    (Rule.TARGET_IS_WRITABLE, "MV1", "final int n = 1;\n»i = 2;", "final int n = 1;\nn = 2;"),
    (Rule.TARGET_IS_WRITABLE, "MV1", "int n = 1;\n»i = 2;\nRunnable r = () -> names.get(n);",
     "int n = 1;\nn = 2;\nRunnable r = () -> names.get(n);"),
    (Rule.JUMP_HAS_TARGET, "INPC4", "»s.trim();", "if (s == null) {\n    continue;\n}\ns.trim();"),
    (Rule.CODE_IS_REACHABLE, "IMS2", "»i++;\nj++;", "i++;\nreturn;\nj++;"),
    (Rule.CODE_IS_REACHABLE, "IMS1", "»return;", "return;\ni++;"),
    (Rule.PATHS_STAY_COMPLETE, "INPC1", "»return 1;", "if (s != null) {\n    return 1;\n}", "int"),
    (Rule.PATHS_STAY_COMPLETE, "RBS1", "int n;\n»n = 1;\ni = n;", "int n;\ni = n;"),
    (Rule.EXCEPTION_IS_HANDLED, "IMS1", "»i++;", "read();\ni++;", "void", READS),
    (Rule.CATCH_HAS_THROWER, "RBS1", TRY % "i++;\n    »read();", TRY % "i++;", "void", READS),
    (Rule.TYPE_IS_INSTANTIABLE, "MV2", "»o = s;", "o = new Math();"),
    (Rule.IS_A_STATEMENT, "MSL", "»i++;", "names;"),
]  # fmt: skip
REFUSED = [
    (rule, template, method(before, *rest), method(after, *rest))
    for rule, template, before, after, *rest in REFUSED
]
REFUSED += [
    (rule, template, method("", members=member % before), method("", members=member % after))
    for rule, template, member, before, after in [
        (Rule.INSTANCE_AT_HAND, "MV1", STATIC, "»return n;", "return count;"),
        (Rule.PATHS_STAY_COMPLETE, "INPC2", FINAL, "»size = 0;", "if (s == null) return; size = 0;"),
        (Rule.PATHS_STAY_COMPLETE, "MSL", FINAL, "»size = 0;", "s.trim();"),
        (Rule.ASSIGNED_BEFORE_USE, "MLE2", FINAL, "»size = 0;", "size = this.size;"),
        (Rule.ASSIGNED_BEFORE_USE, "MEX1", FINAL, "»this.size = s.length();", "this.size = this.size;"),
        (Rule.ASSIGNED_BEFORE_USE, "MV1", f"int n;\n{FINAL}", "»size = this.n;", "size = this.size;"),
    ]
]


@pytest.mark.parametrize(
    ("rule", "template", "before", "after"), REFUSED, ids=lambda value: getattr(value, "name", "")
)
def test_what_javac_refuses_is_masked(rule, template, before, after, javac):
    assert javac.error_in(before.replace("»", "").encode()) == ""
    assert javac.error_in(after.encode()) != ""
    assert derive(before, after) is None
    written = derive(before, after, masked=False, templates=[template])
    if written is not None:
        assert rule in [action.veto for _, action in written.steps]
    else:
        assert rule is Rule.TYPE_IS_INSTANTIABLE


@pytest.mark.parametrize(
    ("rule", "division"), [(Rule.DIVISOR_IS_NUMERIC, "i / s"), (Rule.DIVIDEND_IS_NUMERIC, "s / i")]
)
def test_only_numbers_are_divided(rule, division):
    place = Derivation.start(*marked(method(f"»o = {division};"))).place
    assert {site.checked().veto for site in BY_NAME["MIDO1"].sites(place)} == {rule}


def test_an_overload_that_needs_no_unboxing_comes_first():
    before, after = (method(f"Integer n = 0;\n»t = names.{name}(n);") for name in ("get", "remove"))
    assert derive(before, after.replace("»", ""), templates=["MMIE1"]) is None
    assert derive(before, after.replace("»", ""), templates=["MMIE1"], masked=False) is not None


def test_the_this_of_a_constructor_call_is_no_value():
    start = Derivation.start(*marked(method("", members="Sample(int n) {}\nSample() {\n    »this(1);\n}")))
    assert [value.text for value in start.place.values] == [b"1"]


def test_the_papers_rules_keep_their_numbers():
    assert [Rule(number).name for number in range(1, 8)] == [
        "DIVISOR_IS_NUMERIC",
        "DIVIDEND_IS_NUMERIC",
        "METHOD_TAKES_SAME_ARGUMENTS",
        "ARGUMENT_FITS_PARAMETER",
        "RETURNED_VALUE_FITS",
        "VARIABLE_FITS",
        "GENERATED_ARGUMENT_FITS",
    ]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("»big = big;", "big = i;"),
        ("»o = s;", "o = i;"),
        ("»t = String.format(s, i);", "t = String.format(s, i, j);"),
        ("»i = s.indexOf(t);", "i = s.indexOf(j);"),
        ("»byte b = 1;", "byte b = 2;"),
        ("Missing m = null;\n»i = j;", "Missing m = null;\ni = m.size();"),
        ("Missing m = null;\n»m.put(s);", "Missing m = null;\nm.put(i);"),
    ],
)
def test_widening_boxing_varargs_overloads_and_unknowns_are_allowed(before, after):
    assert derive(method(before), method(after)) is not None


def test_without_a_jdk_there_are_still_sites():
    start = Derivation.start(*marked(method("»names.add(s);"), Index()))
    assert {"MV1", "INPC1", "MMIE1", "MSL"} <= {action.name for action in start.hole.legal}


@pytest.mark.parametrize(
    ("value", "may_be_null"),
    [
        ("names.stream()", False),
        ("names.stream().findAny()", False),
        ("s.trim()", False),
        ("names.get(0)", True),
        ("names.stream().findAny().orElse(t)", True),
    ],
)
def test_only_what_may_be_null_is_tested_for_it(value, may_be_null):
    before = method(f"»o = {value}.toString();")
    after = method(f"if ({value} != null) {{\n    o = {value}.toString();\n}}")
    assert derive(before, after, masked=False, templates=["INPC1"]) is not None
    assert (derive(before, after, templates=["INPC1"]) is not None) == may_be_null


def test_a_constructor_reads_the_final_fields_of_another_object_and_those_that_it_has_set():
    member = "final int low, high;\nSample(Sample other) {\n    low = 1;\n    %s\n}"
    for value in ("other.high", "this.low"):
        before, after = (method("", members=member % each) for each in ("»high = 0;", f"high = {value};"))
        assert derive(before, after) is not None
