import pytest

from mutemapr.project.lookup import surroundings_of
from mutemapr.project.root import find_root, tool_of

PARENT = """<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modules><module>app</module><module> core/pom.xml </module></modules>
  <properties><project.build.sourceEncoding>Cp1252</project.build.sourceEncoding></properties>
</project>"""
CORE = "<project><build><sourceDirectory>${basedir}/code</sourceDirectory></build></project>"


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content.encode() if isinstance(content, str) else content)


@pytest.mark.parametrize(
    "saved",
    [PARENT.encode(), PARENT.replace("\n", "\r\n").encode("utf-8-sig"), PARENT.encode("utf-16")],
    ids=["plain", "bom-crlf", "utf-16"],
)
def test_maven_reactor_without_running_maven(tmp_path, saved):
    file = "app/src/main/java/A.java"
    write(
        tmp_path,
        {"pom.xml": saved, "app/pom.xml": "<", file: "", "core/pom.xml": CORE, "core/code/B.java": ""},
    )
    around = surroundings_of(tmp_path / file)
    assert (around.root, around.encoding) == (tmp_path, "Cp1252")
    assert around.source_roots == (tmp_path / "app/src/main/java", tmp_path / "core/code")


def test_a_project_that_the_reactor_does_not_list_stands_alone(tmp_path):
    write(tmp_path, {"pom.xml": PARENT, "sample/pom.xml": "<project/>"})
    assert find_root(tmp_path / "sample") == tmp_path / "sample"


def test_gradle_build_without_running_gradle(tmp_path):
    file = "app/src/test/java/ATest.java"
    script = 'tasks.withType<JavaCompile> { options.encoding = "ISO-8859-1" }'
    write(
        tmp_path,
        {"settings.gradle": "", "app/build.gradle.kts": script, file: "", "core/src/main/java/B.java": ""},
    )
    around = surroundings_of(tmp_path / file)
    assert (around.root, around.encoding) == (tmp_path, "ISO-8859-1")
    assert around.source_roots == (tmp_path / "app/src/test/java", tmp_path / "core/src/main/java")


@pytest.mark.parametrize(
    ("wrappers", "tool"), [((), "maven"), (("gradlew",), "gradle"), (("gradlew", "mvnw"), "maven")]
)
def test_the_wrapper_decides_between_two_build_files(tmp_path, wrappers, tool):
    write(tmp_path, dict.fromkeys(("pom.xml", "build.gradle", *wrappers), ""))
    assert tool_of(tmp_path) == tool
