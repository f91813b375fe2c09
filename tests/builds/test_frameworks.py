"""Frameworks that load the code in ways of their own, and the newest build tools."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.builds.generated import POM, SUREFIRE
from tests.builds.test_build_settings import WITH_JUNIT4
from tests.builds.test_last_word import CHECK, GATE, maven_project, save
from tests.tools import jdk, missing

pytestmark = pytest.mark.slow

HOLDS = "Gate.admits(18) && Gate.admits(19) && !Gate.admits(17)"
IN_PACKAGE = {"src/main/java/park/Gate.java": f"package park; {GATE}"}
KOTLIN = """<plugin><groupId>org.jetbrains.kotlin</groupId><artifactId>kotlin-maven-plugin</artifactId>
    <version>2.1.21</version><executions><execution><goals><goal>test-compile</goal></goals>
    <configuration><sourceDirs><dir>src/test/kotlin</dir></sourceDirs></configuration>
    </execution></executions></plugin>"""
GROOVY = """<plugin><groupId>org.codehaus.gmavenplus</groupId><artifactId>gmavenplus-plugin</artifactId>
    <version>4.2.1</version><executions><execution>
    <goals><goal>generateTestStubs</goal><goal>compileTests</goal></goals></execution></executions></plugin>"""
TOOLCHAINS = """subprojects {
        apply plugin: 'java'
        repositories { mavenCentral() }
        testing.suites.test { useJUnitJupiter('5.14.5') }
        java.toolchain.languageVersion = JavaLanguageVersion.of(name == 'old' ? 8 : 25)
    }
    project(':new') { dependencies { implementation project(':old') } }"""


def depending(pom, *libraries):
    element = "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version></dependency>"
    added = "".join(element.format(*each.split(":")) for each in libraries)
    return pom.replace("</dependencies>", f"{added}</dependencies>")


def way_of_repair(result):
    assert "age >= 18" in result["fixes"][0]["diff"]
    return [note.partition(",")[0] for note in result["notes"] if "slow" in note]


def test_cucumber(tmp_path, repair):
    libraries = [f"io.cucumber:cucumber-{each}:7.20.1" for each in ("java", "junit-platform-engine")]
    pom = POM.read_text().replace("5.14.5", "5.11.4")
    files = {
        "pom.xml": depending(pom, *libraries, "org.junit.platform:junit-platform-suite:1.11.4"),
        "src/test/java/park/FeaturesTest.java": """package park; import org.junit.platform.suite.api.*;
            @Suite @IncludeEngines("cucumber") @SelectPackages("park") class FeaturesTest {}""",
        "src/test/java/park/Steps.java": f"""package park; public class Steps {{
            @io.cucumber.java.en.Then("adults enter") public void enter() {{ assert {HOLDS}; }} }}""",
        "src/test/resources/park/gate.feature": "Feature: Gate\n Scenario: Age\n  Then adults enter\n",
    }
    assert way_of_repair(repair(save(tmp_path, files | IN_PACKAGE))) == ["Each candidate gets a new JVM"]


def test_powermock(tmp_path, repair):
    start, end = WITH_JUNIT4.index("<reuseForks>"), WITH_JUNIT4.index("</configuration>")
    pom = (WITH_JUNIT4[:start] + WITH_JUNIT4[end:]).replace(
        "<jdkToolchain><version>8</version></jdkToolchain>", f"<jvm>{jdk(8)}/bin/java</jvm>"
    )
    libraries = (f"org.powermock:powermock-{each}:2.0.9" for each in ("module-junit4", "api-mockito2"))
    test = f"""package park;
        @org.junit.runner.RunWith(org.powermock.modules.junit4.PowerMockRunner.class)
        @org.powermock.core.classloader.annotations.PrepareForTest(Gate.class)
        public class GateTest {{
            @org.junit.Test public void it() {{ org.junit.Assert.assertTrue({HOLDS}); }} }}"""
    files = {"pom.xml": depending(pom, *libraries), "src/test/java/park/GateTest.java": test}
    assert way_of_repair(repair(save(tmp_path, files | IN_PACKAGE))) == ["Each candidate gets a new JVM"]


def test_quarkus(tmp_path, repair):
    bom = """<dependencyManagement><dependencies><dependency><groupId>io.quarkus</groupId>
        <artifactId>quarkus-bom</artifactId><version>3.15.1</version><type>pom</type><scope>import</scope>
        </dependency></dependencies></dependencyManagement>"""
    pom = POM.read_text().replace("5.14.5", "5.10.3")
    pom = depending(pom, *(f"io.quarkus:quarkus-{each}:3.15.1" for each in ("arc", "junit5")))
    test = f"""package park; import org.junit.jupiter.api.*;
        @io.quarkus.test.junit.QuarkusTest class GateTest {{ @Test void it() {{ {CHECK} }} }}"""
    files = {
        "pom.xml": pom.replace("<build>", f"{bom}<build>"),
        "src/main/resources/application.properties": "quarkus.analytics.disabled=true\n",
        "src/test/java/park/GateTest.java": test,
    }
    folder = save(tmp_path, files | IN_PACKAGE)
    subprocess.run(["mvn", "-B", "test"], cwd=folder, capture_output=True)  # Quarkus downloads as it starts
    assert way_of_repair(repair(folder)) == ["Maven itself tests each candidate"]


def test_kotlin_over_java(tmp_path, repair):
    folder = maven_project(tmp_path, KOTLIN)
    pom = depending((folder / "pom.xml").read_text(), "org.jetbrains.kotlin:kotlin-stdlib:2.1.21")
    test = f"class GateTest {{ @org.junit.jupiter.api.Test fun `admits adults`() {{ check({HOLDS}) }} }}"
    assert way_of_repair(repair(save(folder, {"pom.xml": pom, "src/test/kotlin/GateTest.kt": test}))) == []


def test_groovy_is_not_hidden_by_its_stubs(tmp_path, repair):
    folder = maven_project(tmp_path, GROOVY)
    pom = depending((folder / "pom.xml").read_text(), "org.apache.groovy:groovy:4.0.32")
    test = f"class GateTest {{ @org.junit.jupiter.api.Test void adults() {{ assert {HOLDS} }} }}"
    save(folder, {"pom.xml": pom, "src/test/groovy/GateTest.groovy": test})
    assert way_of_repair(repair(folder, "--verify", "affected")) == []


def test_maven_4_with_its_compiler_plugin(tmp_path, repair):
    archive = "-Dartifact=org.apache.maven:apache-maven:4.0.0-rc-4:tar.gz:bin"
    subprocess.run(["mvn", "-q", "dependency:copy", archive, "-DoutputDirectory=."], cwd=tmp_path, check=True)
    shutil.unpack_archive(next(tmp_path.glob("*.tar.gz")), tmp_path)
    folder = maven_project(tmp_path, GateTest=CHECK)
    pom = (folder / "pom.xml").read_text()
    assert "3.14.1" in pom[: pom.index(SUREFIRE)]
    save(folder, {"pom.xml": pom.replace("3.14.1", "4.0.0-beta-3"), ".mvn/jvm.config": ""})
    result = repair(folder, PATH=f"{next(tmp_path.glob('*/bin'))}{os.pathsep}{os.environ['PATH']}")
    assert (way_of_repair(result), result["fixes"][0]["confirmed_by"]) == ([], "build")


def test_gradle_9_with_a_jdk_for_each_module(tmp_path, repair):
    home = os.environ.get("GRADLE_HOME_9") or missing("Gradle 9; name it with GRADLE_HOME_9")
    test = """import org.junit.jupiter.api.*; class %s { @Test void it() { %s
        Assertions.assertEquals("%s", System.getProperty("java.specification.version")); } }"""
    files = {
        "settings.gradle": "include 'old', 'new'",
        "gradle.properties": f"org.gradle.java.installations.paths={jdk(8)},{jdk(25)}",
        "build.gradle": TOOLCHAINS,
        "old/src/main/java/Gate.java": GATE,
        "old/src/test/java/OldTest.java": test % ("OldTest", "Gate.admits(1);", "1.8"),
        "new/src/test/java/GateTest.java": test % ("GateTest", CHECK, "25"),
    }
    result = repair(save(tmp_path, files), PATH=f"{Path(home, 'bin')}{os.pathsep}{os.environ['PATH']}")
    assert (way_of_repair(result), result["failing_tests"]) == ([], ["GateTest#it"])
    assert (result["fixes"][0]["confirmed_by"], result["fixes"][0]["tests_passed"]) == ("build", 2)
