import pytest

from mutemapr.java.types.classes import ClassSymbol
from mutemapr.java.types.kinds import INT, STRING, UNKNOWN, ClassType
from mutemapr.java.types.unit import CompilationUnit

BOOLEAN_FLAG = "@Data class Pet { boolean isOld; final String name; static int count; }"
CASES = [
    ("@Getter class Pet { int age; }", "pet.getAge()", INT),
    ("class Pet { @Getter String a, b; }", "pet.getB()", STRING),
    ("@Getter class Pet { @Getter(AccessLevel.NONE) int age; }", "pet.getAge()", UNKNOWN),
    ("@Getter(AccessLevel.PRIVATE) class Pet { int age; }", "pet.getAge()", UNKNOWN),
    ('@Getter class Pet { int age; String getAge() { return ""; } }', "pet.getAge()", STRING),
    (BOOLEAN_FLAG, "pet.isOld() ? 1 : 2", INT),
    (BOOLEAN_FLAG, "pet.getName()", STRING),
    (BOOLEAN_FLAG, 'pet.setName("")', UNKNOWN),
    (BOOLEAN_FLAG, "pet.getCount()", UNKNOWN),
    ("@Data @Accessors(fluent = true) class Pet { int age; }", "pet.age(1).age()", INT),
    ("@Value @With class Pet { int age; }", "pet.withAge(1)", ClassType("Pet")),
    ('@Value(staticConstructor = "of") class Pet { int age; }', "Pet.of(1).getAge()", INT),
    ("@Builder class Pet { int age; }", "Pet.builder().age(1).build()", ClassType("Pet")),
    ("@Builder(toBuilder = true) record Pet(int age) {}", "pet.toBuilder().age(1).build().age()", INT),
    ("class Pet { @Builder Pet(String id) {} }", 'Pet.builder().id("").build()', ClassType("Pet")),
    (
        "class Pet {} @Value @Builder class Box<T> { T it; }",
        'Box.<String>builder().it("").build().getIt()',
        STRING,
    ),
]


@pytest.mark.parametrize(("classes", "expression", "expected"), CASES)
def test_generated_methods(marked, classes, expression, expected):
    snapshot, node = marked(
        file=f"import lombok.*; {classes} class A {{ void f(Pet pet) {{ g(«{expression}»); }} }}"
    )
    assert snapshot.type_of(node) == expected


@pytest.mark.parametrize(
    ("annotations", "parameters"),
    [
        ("@Data", [(INT, STRING)]),
        ("@AllArgsConstructor @NoArgsConstructor", [(), (INT, STRING, STRING)]),
        ("@Data @Builder", [(INT, STRING, STRING)]),
    ],
)
def test_generated_constructors(marked, jdk, annotations, parameters):
    fields = "final int age; @NonNull String name; String nick; final int legs = 4;"
    snapshot, _ = marked(file=f"import lombok.*; {annotations} class «Pet» {{ {fields} }}")
    assert [
        each.parameters
        for each in CompilationUnit(snapshot.root, ClassSymbol, jdk.lookup).lookup("Pet").constructors
    ] == parameters


def test_a_logger_and_annotations_of_the_same_name_from_elsewhere(marked):
    code = "@Log @Getter class A { int age; void f() { g(«%s»); } }"
    snapshot, node = marked(file="import lombok.extern.java.Log; " + code % "log.getName()")
    assert snapshot.type_of(node) == STRING
    snapshot, node = marked(file="import other.Getter; " + code % "getAge()")
    assert snapshot.type_of(node) is UNKNOWN
