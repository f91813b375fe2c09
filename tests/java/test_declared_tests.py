import pytest

from mutemapr.java.syntax.declared_tests import declared_tests


@pytest.mark.parametrize(
    ("source", "names"),
    [
        (
            "package a.b; class T { @Test void x() {} void helper() {} @ParameterizedTest void y() {} }",
            ["a.b.T", "a.b.T#x", "a.b.T#y"],
        ),
        ("class T { @org.junit.Test(timeout = 1) public void x() {} }", ["T", "T#x"]),
        ("class T { @Nested class In { @Test void x() {} } class Data {} }", ["T", "T$In", "T$In#x"]),
        ("class T extends TestCase { public void testX() {} public void setUp() {} }", ["T", "T#testX"]),
        ("@Test class T { public void x() {} private void helper() {} }", ["T", "T#x"]),
        ("@Test class T { public void x() {} @BeforeMethod public void start() {} }", ["T", "T#x"]),
        ("class Tester { public void testConnection() {} }", []),
        ("class T { @Test void x() { int half = } @Test void y() {} }", ["T", "T#x", "T#y"]),
    ],
)
def test_declared_tests(source, names):
    found = declared_tests(source.encode())
    assert [test.name for test in found] == names
    assert all(test.name.endswith(source[test.start : test.end]) for test in found)
