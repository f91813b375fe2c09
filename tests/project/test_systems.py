"""What differs on Windows, as far as it can be shown on any system."""

import platform
import subprocess
from pathlib import Path, PureWindowsPath

import pygls.uris
import pytest

from mutemapr.jvm.command import classpath_arguments
from mutemapr.jvm.jdk import Jdk, find_jdk
from mutemapr.jvm.scratch_copy import ScratchCopy
from mutemapr.project.tool import ToolRunner
from mutemapr.repair.workspace.paths import relative


@pytest.mark.parametrize(("wrapper", "script"), [("mvnw", "mvnw.cmd"), ("gradlew", "gradlew.bat")])
def test_windows_takes_the_wrappers_batch_file(tmp_path, monkeypatch, wrapper, script):
    for name in (wrapper, script):
        (tmp_path / name).touch()
    assert ToolRunner(tmp_path).command("Tool", "tool", wrapper)[-1] == str(tmp_path / wrapper)
    monkeypatch.setattr(platform, "system", lambda: "Windows")
    assert ToolRunner(tmp_path).command("Tool", "tool", wrapper) == [str(tmp_path / script)]


@pytest.mark.parametrize("version", [8, 17])
def test_a_class_path_too_long_for_a_command_goes_into_a_file(tmp_path, version):
    jdk, classes = find_jdk(), tmp_path / "my #1 classes"
    (tmp_path / "Hello.java").write_text(
        "class Hello { public static void main(String[] a) { System.exit(7); } }"
    )
    subprocess.run([jdk.javac, "-d", classes, tmp_path / "Hello.java"], check=True)
    entries = [*(str(tmp_path / f"library {number}.jar") for number in range(2000)), str(classes)]
    arguments = classpath_arguments(Jdk(jdk.home, version), entries, tmp_path)
    assert len(" ".join(arguments)) < 1000
    assert subprocess.run([jdk.java, *arguments, "Hello"]).returncode == 7


def test_drive_letters(monkeypatch):
    assert relative(PureWindowsPath("D:/lib/A.java"), PureWindowsPath("C:/shop")) == "D:/lib/A.java"
    monkeypatch.setattr(pygls.uris, "IS_WIN", True)
    for uri in ("file:///c%3A/my%20shop/A.java", "file:///C:/my%20shop/A.java"):
        assert PureWindowsPath(pygls.uris.to_fs_path(uri)) == PureWindowsPath("C:/my shop/A.java")


def test_where_links_are_refused_the_copy_has_the_file(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(22, "A required privilege is not held by the client")

    (tmp_path / "shop").mkdir()
    (tmp_path / "prices").write_text("9")
    (tmp_path / "shop/prices").symlink_to(tmp_path / "prices")
    monkeypatch.setattr(Path, "symlink_to", refuse)
    scratch_copy = ScratchCopy(tmp_path / "shop", tmp_path / "copy")
    scratch_copy.refresh()
    assert (scratch_copy.folder / "prices").read_text() == "9"
