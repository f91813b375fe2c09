import pytest

from mutemapr.java.types.index import source_root


@pytest.mark.parametrize(
    ("head", "root"),
    [
        ("package a.b;", ""),
        ("\ufeff/* package x;\n */\r// package y;\rpackage\r\n  a . b ;", ""),
        ("/** One. */ /** Two. */ package b;", "a"),
        ("package other;", "a/b"),
        ("// package a.b;\n", "a/b"),
        ("/* */ class B {} /* */ package a.b;", "a/b"),
    ],
)
def test_the_root_is_where_the_package_starts(head, root, tmp_path):
    assert source_root(tmp_path / "a/b/A.java", f"{head} class A {{}}") == tmp_path / root
