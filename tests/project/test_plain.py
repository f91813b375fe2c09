import os
from pathlib import Path

import pytest

from mutemapr.errors import UserError
from mutemapr.project.description import ProjectOptions
from mutemapr.project.loading import load_project


def module_of(root, files, **options):
    for name in files:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    return load_project(root, ProjectOptions(**{"classpath": "", **options})).modules[0]


def names(source_set):
    return [file.name for file in source_set.files()]


USUAL = ["src/main/java/A.java", "src/main/java/module-info.java", "src/test/java/Check.java"]


def test_usual_folders(tmp_path):
    module = module_of(tmp_path, USUAL)
    assert (names(module.main), names(module.test)) == (["A.java"], ["Check.java"])


def test_tests_within_the_source_folder(tmp_path):
    files = ["src/A.java", "src/test/Check.java"]
    module = module_of(tmp_path, files, source_dirs=(Path("src"),), test_dirs=(Path("src/test"),))
    assert (names(module.main), names(module.test)) == (["A.java"], ["Check.java"])


def test_one_folder_for_both(tmp_path):
    module = module_of(tmp_path, ["A.java", "ATest.java"], source_dirs=(Path(),), test_dirs=(Path(),))
    assert (names(module.main), names(module.test)) == (["A.java"], ["ATest.java"])


def test_the_tests_resources_on_the_class_path_are_for_the_tests_alone(tmp_path):
    module = module_of(tmp_path, [*USUAL, "src/test/resources/a.txt"], classpath="src/test/resources")
    assert module.main.classpath == ()
    assert tmp_path / "src/test/resources" in module.launch.classpath


def test_class_path_reads_as_javas(tmp_path):
    files = [*USUAL, "lib/b.jar", "lib/a.JAR", "lib/notes.txt", "my jars/c.jar"]
    module = module_of(tmp_path, files, classpath=os.pathsep.join(["my jars/c.jar", "", "lib/*\n"]))
    assert [jar.name for jar in module.main.classpath] == ["c.jar", "a.JAR", "b.jar"]


def test_a_class_path_overrules_the_build_file(tmp_path):
    assert names(module_of(tmp_path, [*USUAL, "pom.xml"]).main) == ["A.java"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"classpath": None}, "no pom.xml or build.gradle"),
        ({"classpath": None, "test_dirs": (Path("src"),)}, "need --classpath too"),
        ({"classpath": "junit.jar"}, "junit.jar, which does not exist"),
        ({"test_dirs": (Path("checks"),)}, "checks. Name the right one with --test-dir"),
        ({"encoding": "klingon"}, "encoding klingon is unknown"),
    ],
)
def test_refusals(tmp_path, options, message):
    with pytest.raises(UserError, match=message):
        module_of(tmp_path, USUAL, **options)
