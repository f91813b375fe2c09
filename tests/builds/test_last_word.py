"""What only the build knows: integration tests, its cache, its other checks, and tests in Groovy."""

import os
import shutil
import subprocess

import pytest

from mutemapr.confinement.sandbox import Protection
from mutemapr.errors import UserError
from mutemapr.jvm.jdk import find_jdk
from mutemapr.project.description import ProjectOptions
from mutemapr.project.loading import load_project
from mutemapr.repair import loop, session
from mutemapr.repair.request import Request
from tests.builds.generated import POM
from tests.repair.projects import OnlyOperators
from tests.tools import missing

GATE = "public class Gate {\n public static boolean admits(int age) {\n return age > 18;\n } }"
CHECK = "Assertions.assertEquals(true, Gate.admits(18) && Gate.admits(19) && !Gate.admits(17));"
FAILSAFE = """<plugin><artifactId>maven-jar-plugin</artifactId><version>3.4.2</version></plugin>
    <plugin><artifactId>maven-failsafe-plugin</artifactId><version>3.5.4</version><executions><execution>
    <goals><goal>integration-test</goal><goal>verify</goal></goals></execution></executions></plugin>"""
CACHE = """<extensions><extension><groupId>org.apache.maven.extensions</groupId>
    <artifactId>maven-build-cache-extension</artifactId><version>1.2.0</version></extension></extensions>"""
GRADLE = """plugins { id 'groovy' }
    repositories { mavenCentral() }
    dependencies {
        implementation 'example:law:1'
        testImplementation 'org.spockframework:spock-core:2.3-groovy-4.0'
    }
    test { useJUnitPlatform() }
    tasks.register('slowTest', Test)"""
SPEC = """class GateSpec extends spock.lang.Specification {
    def "admits adults"() { expect: Gate.admits(18) && Gate.admits(19) && !Gate.admits(17) } }"""


def save(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder.resolve()


def maven_project(folder, plugins="", **tests):
    test = "import org.junit.jupiter.api.*; class %s { @Test void it() throws Exception { %s } }"
    files = {f"src/test/java/{name}.java": test % (name, body) for name, body in tests.items()}
    pom = POM.read_text().replace("</plugins>", f"{plugins}</plugins>")
    return save(folder / "gate", {"pom.xml": pom, "src/main/java/Gate.java": GATE, **files})


@pytest.fixture
def opened(monkeypatch):
    monkeypatch.setattr(session, "DecoderPool", OnlyOperators)
    monkeypatch.setattr(loop, "_MOST_EXTRA_SECONDS", 0)
    return lambda folder: session.RepairSession(folder, prior_only=True, jobs=2)


def test_an_integration_test_is_named_as_not_run_and_can_be_repaired(tmp_path, mutemapr, opened):
    folder = maven_project(tmp_path, FAILSAFE, GateTest="Gate.admits(1);", GateIT=CHECK)
    done = mutemapr(folder, "repair", "--verify", "affected")
    assert done.stdout.startswith("The one test that ran passes.\nNot run:\n  GateIT: Failsafe runs it")
    with opened(folder) as running:
        (fix,) = running.repair(Request(("GateIT",), top=1)).fixes
    assert (fix.turned_green, fix.confirmed_by) == (("GateIT#it",), "build")
    assert "age >= 18" in fix.changes[0].after


def test_a_test_that_runs_no_main_code_is_not_said_to_differ_in_the_build(tmp_path, opened):
    with opened(maven_project(tmp_path, GateTest="Assertions.assertEquals(1, 2);")) as running:
        result = running.repair(Request(verify="build"))
    assert (result.status, result.failing_tests) == ("not-repaired", ("GateTest#it",))
    assert not [each for each in result.notes if "differs" in each]


def test_the_build_overrules_our_own_run_and_is_confined_too(tmp_path, opened):
    """Only Surefire sets that property."""
    in_build = 'if (System.getProperty("surefire.real.class.path") != null)'
    (tmp_path / "mine").touch()
    body = f"""{in_build} {{
        new java.io.File("{tmp_path}/mine").delete(); Assertions.assertFalse(Gate.admits(18)); }}"""
    folder = maven_project(tmp_path, GateTest=CHECK, OtherTest=body)
    with opened(folder) as running:
        (fix,) = running.repair(Request(top=1, verify="affected")).fixes
        assert (fix.verified, fix.confirmed_by) == (True, "jvm")

        result = running.repair(Request(top=1, verify="build"))
        assert (result.status, result.fixes) == ("not-repaired", ())
        assert result.notes[0].endswith("`mvn test` shows that it breaks OtherTest#it.")
        assert not (folder / "target/surefire-reports").exists()

        fix.changes[0].path.write_text(fix.changes[0].after)
        result = running.repair(Request(timeout=0))
        assert (result.status, result.failing_tests) == ("not-repaired", ("OtherTest#it",))
    assert (tmp_path / "mine").exists()


def test_a_test_that_only_we_fail_is_not_blamed(tmp_path, opened):
    body = 'Assertions.assertNotNull(System.getProperty("surefire.real.class.path"));'
    with opened(maven_project(tmp_path, GateTest=CHECK, OtherTest=body)) as running:
        result = running.repair(Request(top=1))
    (fix,) = result.fixes
    assert (result.failing_tests, fix.verified, fix.still_failing) == (("GateTest#it",), True, ())
    assert result.notes == (
        "`mvn test` passes these tests, though they fail in MuTemAPR's own run: OtherTest#it.",
    )


@pytest.mark.parametrize(
    ("maker", "notes"),
    [
        ("public Adults() { super(); }", []),
        # On the class path a provider needs a constructor, so our run never reaches the fault.
        (
            "private Adults() {} public static Rule provider() { return new Adults(); }",
            ["Maven itself tests"],
        ),
    ],
    ids=["in our JVM", "in the build"],
)
def test_a_module_s_service(tmp_path, opened, maker, notes):
    call = "java.util.ServiceLoader.load(Rule.class).findFirst().orElseThrow().admits(n)"
    files = {
        "module-info": "import park.Rule; module park { uses Rule; provides Rule with park.Adults; }",
        "park/Rule": "package park; public interface Rule { boolean admits(int age); }",
        "park/Gate": f"package park; class Gate {{ static boolean admits(int n) {{ return {call}; }} }}",
        "park/Adults": f"package park; public class Adults implements Rule {{ {maker}\n"
        "public boolean admits(int age) { return age > 18; } }",
    }
    test = f"package park; import org.junit.jupiter.api.*; class GateTest {{ @Test void it() {{ {CHECK} }}\n"
    test += "@Test void child() { Assertions.assertFalse(Gate.admits(1)); } }"
    sources = {f"src/main/java/{name}.java": text for name, text in files.items()}
    folder = save(tmp_path, {"pom.xml": POM.read_text(), "src/test/java/park/GateTest.java": test, **sources})
    with opened(folder) as running:
        result = running.repair(Request(top=1))
    (fix,) = result.fixes
    assert (result.status, result.failing_tests) == ("repaired", ("park.GateTest#it",))
    assert ("age >= 18" in fix.changes[0].after, fix.confirmed_by, fix.tests_passed) == (True, "build", 2)
    assert [each[:18] for each in result.notes[-1:]] == notes


def test_a_failure_that_only_the_build_has_met_is_named_with_the_fix(tmp_path, opened):
    with opened(maven_project(tmp_path, GateTest=CHECK, OtherTest="Assertions.fail();")) as running:
        (fix,) = running.repair(Request(("GateTest",), top=1, verify="build")).fixes
    assert (fix.verified, fix.still_failing) == (True, ("OtherTest#it",))
    assert (fix.tests_run, fix.tests_passed, fix.tests_not_run) == (2, 1, 0)


def test_the_class_of_a_deleted_source_is_not_used(tmp_path, opened):
    folder = maven_project(tmp_path, GateTest="Gate.admits(1);")
    load_project(folder)
    (folder / "src/main/java/Gate.java").unlink()
    with opened(folder) as running, pytest.raises(UserError, match="cannot find symbol"):
        running.repair()


def test_plain_folders_have_no_build_to_ask(tmp_path):
    folder = maven_project(tmp_path, GateTest="")
    running = session.RepairSession(folder, ProjectOptions(classpath=""), prior_only=True)
    with running, pytest.raises(UserError, match="needs a Maven or Gradle build"):
        running.repair(Request(verify="build"))


def test_asking_maven_leaves_no_pass_in_its_build_cache(tmp_path, mutemapr):
    home = os.environ.get("MAVEN_HOME_39") or missing("Maven 3.9; name it with MAVEN_HOME_39")
    folder = maven_project(tmp_path, GateTest=CHECK)
    save(
        folder,
        {".mvn/extensions.xml": CACHE, ".mvn/maven.config": f"-Dmaven.build.cache.location={tmp_path}/cache"},
    )
    environment = {"PATH": f"{home}/bin{os.pathsep}{os.environ['PATH']}", "JAVA_HOME": str(find_jdk().home)}
    assert mutemapr(folder, "doctor", **environment).returncode == 0
    done = subprocess.run(
        ["mvn", "-B", "test"], cwd=folder, env=os.environ | environment, capture_output=True, text=True
    )
    assert ["Cache configuration" in done.stdout, "There are test failures" in done.stdout] == [True, True]


def test_gradle_with_spock_an_included_build_and_a_further_task(tmp_path, opened, monkeypatch):
    """Under the agent alone, as on macOS. test_gradle.py has the kernel's protection."""
    monkeypatch.setattr(session, "protection", lambda: Protection(False, False))
    law = "package law; public class Law { public static int age() { return 18; } }"
    files = {
        "settings.gradle": "includeBuild 'law'",
        "build.gradle": GRADLE,
        "src/main/java/Gate.java": GATE.replace("18", "law.Law.age()"),
        "src/test/groovy/GateSpec.groovy": SPEC,
        "law/settings.gradle": "",
        "law/build.gradle": "plugins { id 'java-library' }\ngroup = 'example'",
        "law/src/main/java/law/Law.java": law,
    }
    if not shutil.which("gradle"):
        missing("gradle on PATH")
    folder = save(tmp_path / "gate", files)
    with opened(folder) as running:
        result = running.repair(Request(top=1))
        assert ("age >= law" in result.fixes[0].changes[0].after, result.fixes[0].confirmed_by) == (
            True,
            "build",
        )
        assert [what for what, _ in result.not_run] == [":slowTest"]

        save(folder, {"law/src/main/java/law/Law.java": law.replace("18", "17")})
        assert running.repair(Request(verify="affected")).status == "already-passing"
