"""Each template recognises its fix, writes it to the letter, titles it, and plants it in reverse."""

from random import Random
from typing import NamedTuple

import pytest

from mutemapr.java.syntax.nodes import statements
from mutemapr.templates.catalogue import TEMPLATES
from mutemapr.templates.mutation import mutate
from tests.snippets import applied, derive, marked, method


class Case(NamedTuple):
    template: str
    before: str
    after: str
    title: str
    result: str = "void"
    members: str = ""


def clone(body):
    return f"protected Object clone() throws CloneNotSupportedException {{\n    {body}\n}}"


def block(header, body="i = s.length();"):
    return f"{header} {{\n    {body}\n}}"


def loop(body):
    return block("for (String name : names)", body.replace("\n", "\n    "))


def switch(arms):
    return block("j = switch (i)", f"{arms}\n    default -> 0;") + ";"


def identity(test, hashed):
    return (
        "int x, y;\n"
        + block("public boolean equals(Object o)", f"»return o instanceof Sample that && {test};")
        + block("\npublic int hashCode()", f"return java.util.Objects.hash({hashed});")
    )


LINES = "var lines = s.lines()"
USE = "i = s.length();"
CATCH = " catch (RuntimeException e) {\n}"
CASES = [
    Case("ICC1", "»s = (String) o;", block("if (o instanceof String)", "s = (String) o;"),
         "Run this only when `o instanceof String`"),
    Case("INPC1", f"»{USE}", block("if (s != null)"), "Run this only when `s` is not null"),
    Case("INPC2", "»return s.length();", block("if (s == null)", "return 0;") + "\nreturn s.length();",
         "Return `0` when `s` is null", "int"),
    Case("INPC3", f"»{USE}", block("if (s == null)", 's = "";') + f"\n{USE}", 'Use `""` when `s` is null'),
    Case("INPC4", loop("»i += name.length();"),
         loop(block("if (name == null)", "continue;") + "\ni += name.length();"),
         "Skip to the next round when `name` is null"),
    Case("INPC5", f"»{USE}", block("if (s == null)", "throw new IllegalArgumentException();") + f"\n{USE}",
         "Throw `new IllegalArgumentException()` when `s` is null"),
    Case("IRC1", "»j = a[i];", block("if (i < a.length)", "j = a[i];"), "Run this only when `i < a.length`"),
    Case("IRC2", "»s = names.get(i);", block("if (i >= 0 && i < names.size())", "s = names.get(i);"),
         "Run this only when `i >= 0 && i < names.size()`"),
    Case("IMS1", "»names.add(s);", "names.clear();\nnames.add(s);", "Insert `names.clear()` before this"),
    Case("IMS2", block("if (on)", "»i++;") + "\nj++;", "if (on) {\n    i++;\n    return;\n}\nj++;",
         "Insert `return` after this"),
    Case("IMS3", f"»{USE}", block("try") + " catch (RuntimeException ignored) {\n}",
         "Ignore any `RuntimeException` from this"),
    Case("IMS4", f"»{USE}", block("if (j > 0)"), "Run this only when `j > 0`"),
    Case("RBS1", "j++;\n»names.clear();\ni++;", "j++;\ni++;", "Delete `names.clear()`"),
    Case("RBS1", block("»if (on)"), USE, "Run this whether or not `on`"),
    Case("MS1", "names.add(s);\n»s = t;", "s = t;\nnames.add(s);", "Move this above `names.add(s)`"),
    Case("MCE1", block("»if (i > j)"), block("if (names.isEmpty())"),
         "Replace `i > j` with `names.isEmpty()`"),
    Case("MCE2", block("»if (i > 0 && j > 0)"), block("if (j > 0)"), "Remove the test `i > 0`"),
    Case("MCE3", block("»if (on || i > 0)"), block("if (s != null && (on || i > 0))"),
         "Also require `s != null` before `on || i > 0`"),
    Case("MDT1", "»int sum = i;\nbig = sum;", "long sum = i;\nbig = sum;", "Declare `sum` as `long`"),
    Case("MDT2", "»big = (int) 2.5;", "big = (long) 2.5;", "Cast to `long` instead of `int`"),
    Case("MIDO1", "»return i / 2;", "return i / 2.0;", "Divide without rounding in `i / 2`", "double"),
    Case("MIDO2", "»return i / j;", "return (double) i / j;", "Divide without rounding in `i / j`", "double"),
    Case("MIDO3", "»return i / j;", "return (1.0 / j) * i;", "Divide without rounding in `i / j`", "double"),
    Case("MLE1", "»i = j * 10;", "i = j * 100;", "Change `10` to `100`"),
    Case("MLE2", "»i = 0;", "i = a.length;", "Replace `0` with `a.length`"),
    Case("MMIE1", "»i = s.indexOf(t);", "i = s.lastIndexOf(t);", "Call `lastIndexOf` instead of `indexOf`"),
    Case("MMIE2", "»t = s.substring(i, j);", "t = s.substring(j, i);",
         "Swap arguments 1 and 2 of `s.substring(i, j)`"),
    Case("MMIE3", "»t = s.substring(i, j);", "t = s.substring(i);", "Do not pass `j`"),
    Case("MMIE4", "»i = s.indexOf(t);", "i = s.indexOf(t, j);", "Also pass `j` to `s.indexOf(t)`"),
    Case("MO1", "»on = i < j;", "on = i <= j;", "Change `<` to `<=` in `i < j`"),
    Case("MO1", "»i = j;", "i += j;", "Change `=` to `+=` in `i = j`"),
    Case("MO2", "»i = i + j * 2;", "i = (i + j) * 2;", "Regroup as `(i + j) * 2`"),
    Case("MO3", "»on = o instanceof String;", "on = o != null;",
         "Test only for null in `o instanceof String`"),
    Case("MRS1", "»return s.trim();", "return names.get(0);", "Replace `s.trim()` with `names.get(0)`",
         "String"),
    Case("MV1", "»names.add(s);", "names.add(t);", "Use `t` instead of `s`"),
    Case("MV2", "»a[i] = 1;", "a[s.length()] = 1;", "Replace `i` with `s.length()`"),
    Case("MSL", "»i = j;", "names.add(s);", "Rewrite this as `names.add(s)`"),
    Case("IGS1", loop("»i--;"), loop(block("if (i < 0)", "break;") + "\ni--;"), "Break when `i < 0`"),
    Case("MOB1", "»j = a[i] * 2;", "j = (a[i] - 1) * 2;", "Subtract 1 from `a[i]`"),
    Case("MNE1", block("»if (names.isEmpty())"), block("if (!names.isEmpty())"), "Negate `names.isEmpty()`"),
    Case("MWC1", "»i = j * i;", "i = Math.abs(j * i);", "Use `Math.abs(j * i)` instead of `j * i`"),
    Case("MUC1", "»t = s.trim();", "t = s;", "Use `s` instead of `s.trim()`"),
    Case("MEX1", "»i = j * i;", "i = s.length();", "Replace `j * i` with `s.length()`"),
    Case("MEX2", "»names.add(s);", "names.add(s.trim());", "Use `s.trim()` instead of `s`"),
    Case("MJS1", block("»if (i > j)", "i--;"), block("while (i > j)", "i--;"), "Change `if` to `while`"),
    Case("MO4", '»on = s.equals("x");', 'on = "x".equals(s);', 'Swap the order: `"x".equals(s)`'),
    Case("IMB1", block("»if (on)"), block("if (on)") + " " + block("else", "i = 0;"),
         "Run `i = 0` otherwise"),
    Case("IMB1", "»return s;", block("if (on)", "return t;") + " " + block("else", "return s;"),
         "Return `t` instead when `on`", "String"),
    Case("IMB1", block("if (on)") + " else " + block("»if (i > 0)", "j--;"),
         " else ".join([block("if (on)"), block("if (j > 0)", "j++;"), block("if (i > 0)", "j--;")]),
         "Run `j++` instead when `j > 0`"),
    Case("IMS3", "»return a[i];",
         block("try", "return a[i];") + " " + block("catch (RuntimeException e)", "return j;"),
         "Return `j` on any `RuntimeException`", "int"),
    Case("MCC1", block("»try") + CATCH, block("try") + CATCH.replace("RuntimeException", "Exception"),
         "Catch `Exception` instead of `RuntimeException`"),
    Case("IFB1", f"»{USE}\nj++;", block("try") + " " + block("finally", "j++;"),
         "Run `j++` even after an exception"),
    Case("ISB1", f"»{USE}", block("synchronized (names)"), "Lock `names` around this"),
    Case("MS1", block("if (on)", "j++;\n    »i++;"), block("if (on)", "j++;") + "\ni++;",
         "Move this below `if (on)`"),
    Case("MS1", "»i++;\n" + block("if (on)", "j++;"), block("if (on)", "i++;\n    j++;"),
         "Move this into `if (on)`"),
    Case("INPC6", f"»{USE}", "i = s == null ? 0 : s.length();", "Use `0` for `s.length()` when `s` is null"),
    Case("INPC6", block("»if (s.isEmpty())"), block("if (s == null || s.isEmpty())"),
         "Use `true` for `s.isEmpty()` when `s` is null"),
    Case("IMB1", "int n;\n»n = i;\nj = n;",
         "int n;\n" + block("if (on)", "n = i;") + " " + block("else", "n = 0;") + "\nj = n;",
         "Run `n = 0` instead unless `on`"),
    Case("ICS1", "»o = names.stream().toList();", "o = names.stream().distinct().toList();",
         "Add `.distinct()` after `.stream()`"),
    Case("MCS1", "»o = names.stream().findAny().get();", "o = names.stream().findAny().orElse(s);",
         "Use `.orElse(s)` instead of `.get()`"),
    Case("MCS2", "»o = names.stream().limit(i).sorted();", "o = names.stream().sorted().limit(i);",
         "Move `.sorted()` before `limit`"),
    Case("MMR1", "»names.replaceAll(String::trim);", "names.replaceAll(String::strip);",
         "Use `String::strip` instead of `String::trim`"),
    Case("MPR1", "»on = names.stream().noneMatch(s::equals);", "on = !names.stream().allMatch(s::equals);",
         "Test `!allMatch` instead of `noneMatch`"),
    Case("MCO1", "»names.sort(String.CASE_INSENSITIVE_ORDER);",
         "names.sort(String.CASE_INSENSITIVE_ORDER.reversed());",
         "Reverse the order of `String.CASE_INSENSITIVE_ORDER`"),
    Case("MSW1", "»" + switch("case 1 -> 2;"), switch("case 1, 10 -> 2;"), "Treat `10` like `case 1`"),
    Case("ISC1", "»" + switch("case 1 -> 2;"), switch("case 1 -> 2;\n    case 2 -> i;"),
         "Add a case for `2`: `i`"),
    Case("MLE3", '»o = s.split("a.b");', 'o = s.split("a\\\\.b");', 'Change `"a.b"` to `"a\\\\.b"`'),
    Case("MO5", "»t = s + t.trim();", "t = (s + t).trim();", "Regroup as `(s + t).trim()`"),
    Case("MRD1", "»i = i / j;", "i = (i + j - 1) / j;", "Round `i / j` up"),
    Case("IAS1", "»s.trim();", "s = s.trim();", "Assign the result to `s`"),
    Case("ILV1", "»a[i] = a[j];\na[j] = a[i];", "int saved = a[i];\na[i] = a[j];\na[j] = saved;",
         "Use `a[i]` as it was before this"),
    Case("MDT3", "»int n = i * j;\nint m = n + 1;\no = m;",
         "long n = (long) i * j;\nlong m = n + 1;\no = m;",
         "Declare `n` and what gets its value as `long`"),
    Case("MV3", "»on = i > 0 && a[i] > 0;", "on = j > 0 && a[j] > 0;",
         "Use `j` instead of `i`, in all 2 places"),
    Case("ITP1", "names.add(s.trim());\nnames.remove(s);\no = a;\n»names.add(t.trim());",
         "names.add(s.trim());\nnames.remove(s);\no = a;\nnames.add(t.trim());\nnames.remove(t);",
         "Insert `names.remove(t)` after this, as similar code does"),
    Case("MEQ2", "»on = s != t;", "on = !s.equals(t);", "Use `!s.equals(t)` instead of `s != t`"),
    Case("MDT4", "»on = o instanceof Integer;", "on = o instanceof Number;",
         "Test for `Number` instead of `Integer`"),
    Case("MAI1", "»a = new int[] {i};", "a = new int[] {i, j};", "Add `j` after `i`"),
    Case("ITR1", f"»{LINES};\no = lines.count();", block(f"try ({LINES})", "o = lines.count();"),
         "Close `lines` after use"),
]  # fmt: skip
CASES = [
    case._replace(before=method(case.before, case.result), after=method(case.after, case.result))
    for case in CASES
] + [
    Case(
        "MCIC1",
        method("", members=clone("»return new Sample();")),
        method("", members=clone("return (Sample) super.clone();")),
        "Call `super.clone()` instead of `new Sample()`",
    ),
    Case(
        "MEQ1",
        method("", members=identity("x == that.x", "x")),
        method("", members=identity("x == that.x && y == that.y", "x, y").replace("»", "")),
        "Add `y` to `equals` and `hashCode`",
    ),
]


def by_template(case):
    return case.template


def test_every_template_has_a_case_and_the_papers_come_first():
    tested_apart = {"MSW2", "MLE4", "ILV2"}  # they need a newer javac, a failure, or a further edit
    assert {case.template for case in CASES} | tested_apart == {template.name for template in TEMPLATES}
    assert [template.number for template in TEMPLATES] == list(range(1, len(TEMPLATES) + 1))


@pytest.mark.parametrize("case", CASES, ids=by_template)
def test_a_real_fix_is_recognised_and_written_as_its_author_did(case, javac):
    edit = derive(case.before, case.after).edit()
    assert (edit.template, edit.title) == (case.template, case.title)
    assert applied(marked(case.before)[0], edit) == case.after
    assert javac.error_in(case.after.encode()) == ""


@pytest.mark.parametrize("case", [case for case in CASES if case.template != "MSL"], ids=by_template)
def test_in_reverse_it_plants_a_fault_that_it_mends(case, javac):
    snapshot, _ = marked(case.after)
    attempts = (
        mutate(snapshot, statement, case.template, Random(seed))
        for seed in range(20)
        for statement in statements(snapshot.root)
    )
    mutation = next(filter(None, attempts))
    assert mutation.snapshot.data != snapshot.data
    assert javac.error_in(mutation.snapshot.data) == ""
    assert mutation.fix.edit().template == case.template


@pytest.mark.parametrize("opening", ["»t = switch (o) {", "»switch (o) {"])
@pytest.mark.parametrize(
    ("guard", "template"), [("n >= 10", "MO1"), ("n > j", "MLE2"), ("n > 10 && n < j", "MCE3")]
)
def test_a_guard_is_edited_with_its_pattern_in_scope(opening, guard, template):
    switch = opening + "\n    case Integer n when %s -> s.trim();\n    default -> t.trim();\n};"
    assert derive(method(switch % "n > 10"), method(switch[1:] % guard)).edit().template == template


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (["Integer n -> 1"], ["Integer n when n > j -> 1"]),
        (["Integer n when n > 0 -> 1", "Integer n when n > 9 -> 2"],
         ["Integer n when n > 9 -> 2", "Integer n when n > 0 -> 1"]),
    ],
)  # fmt: skip
def test_a_pattern_gets_a_guard_or_is_tried_sooner(before, after):
    before, after = (
        method(mark + switch("\n    ".join(f"case {arm};" for arm in arms)).replace("(i)", "(o)"))
        for mark, arms in (("»", before), ("", after))
    )
    edit = derive(before, after).edit()
    assert (edit.template, applied(marked(before)[0], edit)) == ("MSW2", after)
