"""The edits for streams, comparators, switches, strings and records."""

import pytest

from mutemapr.rules.ingredients import Extras
from mutemapr.rules.mismatches import Mismatch
from mutemapr.templates.screening import is_worth_offering
from tests.snippets import applied, derive, marked, method

IMPORTS = "import java.util.*;\nimport java.util.function.*;\nimport java.util.stream.*;\n"
MEMBERS = """
record Item(String name, int price, boolean isSold) {}
enum Size { SMALL, MEDIUM, LARGE }
List<Item> items;
Size size;
"""


def source(body):
    return IMPORTS + method(body, members=MEMBERS)


def sorted_by(comparator):
    return f"items.sort({comparator});"


def switch(*arms):
    return "i = switch (size) {\n" + "".join(f"    {arm}\n" for arm in arms) + "};"


BY_NAME, BY_PRICE = "Comparator.comparing(Item::name)", "Comparator.comparingInt(Item::price)"
FIXES = [
    (
        "o = items.stream()\n    .toList();",
        "o = items.stream()\n    .filter(item -> item.price() > j)\n    .toList();",
    ),
    ("o = items.stream().toList();", "o = items.stream().filter(Item::isSold).toList();"),
    ("o = items.stream().toList();", f"o = items.stream().sorted({BY_NAME}).toList();"),
    ("o = items.stream().findFirst();", f"o = items.stream().max({BY_PRICE});"),
    ("o = items.stream().limit(i).skip(j).distinct();", "o = items.stream().distinct().limit(i).skip(j);"),
    ("on = items.stream().noneMatch(Item::isSold);", "on = !items.stream().allMatch(Item::isSold);"),
    ("items.removeIf(Item::isSold);", "items.removeIf(item -> !item.isSold());"),
    ("o = names.stream().map(String::trim);", "o = names.stream().map(each -> each.trim().toLowerCase());"),
    ("o = items.stream().map(x -> x.price());", "o = items.stream().map(Item::name);"),
    (
        "o = items.stream().collect(Collectors.toMap(Item::name, Item::price));",
        "o = items.stream().collect(Collectors.toMap(Item::name, Item::price, Integer::sum));",
    ),
    (
        "o = items.stream().collect(Collectors.toList());",
        "o = items.stream().collect(Collectors.groupingBy(Item::name));",
    ),
    (sorted_by(BY_PRICE), sorted_by(f"{BY_PRICE}.thenComparing(Item::name)")),
    (sorted_by(BY_PRICE), sorted_by("Comparator.comparing(Item::price, Comparator.reverseOrder())")),
    (
        sorted_by(f"{BY_PRICE}.thenComparing(Item::name)"),
        sorted_by(f"{BY_NAME}.thenComparingInt(Item::price)"),
    ),
    (switch("case SMALL -> 1;", "default -> 0;"), switch("case SMALL, LARGE -> 1;", "default -> 0;")),
    (
        switch("case SMALL, MEDIUM -> 1;", "case LARGE -> 2;"),
        switch("case SMALL -> 1;", "case LARGE, MEDIUM -> 2;"),
    ),
    (
        "switch (size) {\n    case SMALL:\n        i++;\n}",
        "switch (size) {\n    case SMALL:\n    case LARGE:\n        i++;\n}",
    ),
    (
        "switch (size) {\n    case SMALL:\n        return;\n    default:\n        j++;\n}",
        "switch (size) {\n    case SMALL:\n        return;\n"
        "    case LARGE:\n        i++;\n        break;\n    default:\n        j++;\n}",
    ),
    ('t = "%d% off".formatted(i);', 't = "%d%% off".formatted(i);'),
    ('t = String.format("%d:%d", i, j);', 't = String.format("%d:%02d", i, j);'),
    ('o = s.split(".");', 'o = s.split("\\\\.");'),
    ('on = s.matches("\\\\d*");', 'on = s.matches("\\\\d+");'),
    (
        'o = java.time.format.DateTimeFormatter.ofPattern("yyyy-mm");',
        'o = java.time.format.DateTimeFormatter.ofPattern("yyyy-MM");',
    ),
    ('t = """\n    a\n    """;', 't = """\n    a""";'),
    ('t = """\n    a""";', 't = """\n    a\n    """;'),
    ("i = -s.length();", "i = -(-j);"),
    ("o = (double) (i / j);", "o = (double) i / j;"),
    ("names = Collections.unmodifiableList(names);", "names = List.copyOf(names);"),
    (
        "try {\n    i++;\n} catch (IllegalStateException e) {\n}",
        "try {\n    i++;\n} catch (IllegalStateException | NumberFormatException e) {\n}",
    ),
    ("i = s.length();", "try {\n    i = s.length();\n} catch (Exception cause) {\n    o = cause;\n}"),
]


@pytest.mark.parametrize(("before", "after"), FIXES)
def test_a_fix_is_one_edit_that_is_offered_and_compiles(before, after, javac):
    derivation = derive(source(f"»{before}"), source(after))
    assert applied(marked(source(f"»{before}"))[0], derivation.edit()) == source(after)
    assert is_worth_offering(derivation.place, derivation.edit())
    assert javac.error_in(source(after).encode()) == ""


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "names = items.stream().map(Item::name).toList();",
            "names = items.stream().map(Item::price).toList();",
        ),
        (
            "names = items.stream().map(x -> x.name()).toList();",
            "names = items.stream().map(x -> x.price()).toList();",
        ),
        (
            "o = items.stream().map(Item::name).filter(String::isEmpty);",
            "o = items.stream().filter(String::isEmpty).map(Item::name);",
        ),
        (
            sorted_by("Comparator.comparing(x -> x.name())"),
            sorted_by("Comparator.comparing(x -> x.name()).reversed()"),
        ),
        (sorted_by("Comparator.comparing(x -> x.name())"), sorted_by("Comparator.comparing(x -> items)")),
        ("names = List.copyOf(names);", "names = List.of(names);"),
    ],
)
def test_an_edit_that_breaks_the_inference_around_it_is_not_offered(before, after, javac):
    derivation = derive(source(f"»{before}"), source(after), masked=False)
    assert not is_worth_offering(derivation.place, derivation.edit())
    assert javac.error_in(source(after).encode())


@pytest.mark.parametrize(
    ("before", "after", "expected", "actual"),
    [
        ('t = "Helo, " + s;', 't = "Hello, " + s;', "Hello, Ada", "Helo, Ada"),
        ('t = s + " item";', 't = s + " items left";', "3 items left", "3 item"),
        ("t = s + ';' + t;", "t = s + '~' + t;", "a~b", "a;b"),
        ("t = s + t;", 't = s + " -> " + t;', "a -> 1", "a1"),
        ('t = "Hello" + s;', 't = "Hello, " + s;', "Hello, Ada", "HelloAda"),
        ("t = s + t;", 't = s + " & " + t;', "Ada & Bob", "AdaBob"),
        ("i = j * 36;", "i = j * 3600;", "7200", "72"),
        (
            't = """\n    Dear %s\n    Bye\n    """;',
            't = """\n    Dear %s\n    Bye!\n    """;',
            "Dear A\nBye!\n",
            "Dear A\nBye\n",
        ),
        (
            't = """\n    Dear\\\n    %s\n    """;',
            't = """\n    Dear, \\\n    %s\n    """;',
            "Dear, A\n",
            "DearA\n",
        ),
    ],
)
def test_a_failure_suggests_a_literal(before, after, expected, actual):
    before, after = source(f"»{before}"), source(after)
    edit = derive(before, after, extras=Extras(mismatches=(Mismatch(expected, actual),))).edit()
    assert applied(marked(before)[0], edit) == after


def test_a_whole_expected_value_is_no_ingredient():
    extras = Extras(mismatches=(Mismatch("Lovelace", "Babbage"),))
    assert derive(source("»t = s;"), source('t = "Lovelace";'), extras=extras) is None


def test_a_namesake_in_another_file_gives_its_check():
    donor = """void run(String text) {
        if (text.startsWith("#")) {
            throw new IllegalArgumentException("No comment");
        }
        names.add(text.trim());
    }"""
    before = source("»names.add(s.trim());")
    after = source(
        'if (s.startsWith("#")) {\n    throw new IllegalArgumentException("No comment");\n}\n'
        "names.add(s.trim());"
    )
    assert derive(before, after) is None
    assert applied(marked(before)[0], derive(before, after, extras=Extras(donors=(donor,))).edit()) == after


def test_a_declaration_is_only_a_step_towards_another_edit():
    before, after = source("»i++;"), source("int length = s.length();\ni++;")
    assert derive(before, after) is None
    assert derive(before, after, extras=Extras(has_sequel=True)).edit().template == "ILV2"
