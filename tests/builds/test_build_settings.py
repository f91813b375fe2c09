"""The build's settings, as the build itself takes them. Each project's tests check what they are run with."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.builds.generated import POM, SUREFIRE
from tests.builds.test_last_word import CHECK, GATE, maven_project, save
from tests.tools import jdk, missing

JUNIT4 = """<dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version>
    <scope>test</scope></dependency>"""
WITH_JUNIT4 = f"""<project><modelVersion>4.0.0</modelVersion>
    <groupId>example</groupId><artifactId>gate</artifactId><version>1</version>
    <properties><maven.compiler.release>8</maven.compiler.release></properties>
    <dependencies>{JUNIT4}</dependencies>
    <build><plugins>
    <plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version></plugin>
    <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.14.1</version></plugin>
    <plugin>{SUREFIRE}<version>3.5.4</version><configuration>
        <jdkToolchain><version>8</version></jdkToolchain>
        <reuseForks>false</reuseForks>
        <groups>NOT (Slow.class, Remote)</groups>
        <test>%regex[.*Gate.*], %regex[Settings.*#it|all.*], %regex[(North|South)Test.class]</test>
        <systemPropertiesFile>test.properties</systemPropertiesFile>
        <systemPropertyVariables>
            <user.language>tr</user.language><fork>no. ${{surefire.forkNumber}}</fork>
        </systemPropertyVariables>
        <additionalClasspathElements><element>one, two</element></additionalClasspathElements>
        <additionalClasspathDependencies><dependency><groupId>org.opentest4j</groupId>
            <artifactId>opentest4j</artifactId><version>1.3.0</version></dependency>
        </additionalClasspathDependencies>
    </configuration></plugin></plugins></build></project>"""
SETTINGS = """
    @Test public void it() throws Exception {
        assertEquals("1.8", System.getProperty("java.specification.version"));
        assertEquals("tr", System.getProperty("user.language"));
        assertNotEquals("tr", java.util.Locale.getDefault().getLanguage());
        assertEquals("no. 1", System.getProperty("fork"));
        assertEquals("\\u00e9 and on", System.getProperty("a b"));
        assertNotNull(getClass().getResource("/second.txt"));
        Class.forName("org.opentest4j.TestAbortedException");
    }
    @Test public void unnamed() { fail(); }
    @Test @org.junit.experimental.categories.Category(Slow.class) public void allSlow() { fail(); }"""
ALONE = '@Test public void it() { assertNull(System.setProperty("region", "mine")); }'
TOOLCHAINS = """<toolchains><toolchain><type>jdk</type><provides><version>8</version></provides>
    <configuration><jdkHome>%s</jdkHome></configuration></toolchain></toolchains>"""
GRADLE = """plugins { id 'java-library'; id 'java-test-fixtures' }
    repositories { mavenCentral() }
    dependencies {
        implementation 'org.mapstruct:mapstruct:1.6.3'
        annotationProcessor 'org.mapstruct:mapstruct-processor:1.6.3'
        testImplementation 'org.junit.jupiter:junit-jupiter:5.14.5'
        testImplementation 'org.junit.vintage:junit-vintage-engine:5.14.5'
    }
    def mappers = layout.buildDirectory.dir('generated/mappers')
    compileJava.options.generatedSourceOutputDirectory = mappers
    sourceSets.main.java.srcDir mappers
    test { useJUnitPlatform { excludeEngines 'junit-vintage' } }"""
OLD_TEST = "public class OldTest { @org.junit.Test public void it() { org.junit.Assert.fail(); } }"


FURTHER_SUITE = """plugins { id 'java' }
    repositories { mavenCentral() }
    testing.suites {
        test { useJUnitJupiter('5.14.5') }
        integrationTest(JvmTestSuite) {
            useJUnitJupiter('5.14.5')
            dependencies { implementation project() }
            targets.all { testTask.configure { forkEvery = 1 } }
        }
    }"""
TESTNG = """<dependency><groupId>org.testng</groupId><artifactId>testng</artifactId><version>7.11.0</version>
    <scope>test</scope></dependency>"""
SUITE = """<suite name="gate"><parameter name="adult" value="18"/>
    <test name="all"><groups><run><exclude name="remote"/></run></groups><classes>
    <class name="Opening"/><class name="GateTest"/><class name="Visit"/></classes></test></suite>"""
WITH_TESTNG = {
    "Opening": "static int age; @BeforeSuite public void opens() { age = 16; }",
    "Visit": '@Test(groups = "visit") public void grows() { Opening.age++; }',
    "GateTest": """@Test(dependsOnGroups = "visit") @Parameters("adult")
        public void it(@Optional("18") int adult) {
            assertTrue(Opening.age == 17 && Gate.admits(adult) && Gate.admits(19) && !Gate.admits(17)); }
        @Test(groups = "remote") public void far() { fail(); }""",
    "UnlistedTest": '@Test(groups = "unlisted") public void it() { fail(); }',
}


def assert_repaired(result, tests):
    (fix,) = result["fixes"]
    assert result["failing_tests"] == ["GateTest#it"]
    assert ("age >= 18" in fix["diff"], fix["tests_passed"], result["flaky_tests"]) == (True, tests, [])


def test_surefire_s_settings(tmp_path, repair):
    test = "import static org.junit.Assert.*; import org.junit.*; public class %s { %s }"
    gate = f"@Test public void it() {{ {CHECK.removeprefix('Assertions.')} }}"
    bodies = {"GateTest": gate, "SettingsTest": SETTINGS, "NorthTest": ALONE, "SouthTest": ALONE}
    files = {
        "pom.xml": WITH_JUNIT4,
        "mutemapr.toml": f"build.arguments = ['--toolchains', '{tmp_path}/toolchains.xml']",
        "toolchains.xml": TOOLCHAINS % jdk(8),
        "test.properties": "a\\ b = \\u00e9 \\\n    and on\n",
        "two/second.txt": "",
        "src/main/java/Gate.java": GATE,
        "src/test/java/Slow.java": "public interface Slow {}",
        **{f"src/test/java/{name}.java": test % (name, body) for name, body in bodies.items()},
    }
    result = repair(save(tmp_path, files))
    assert_repaired(result, tests=4)
    assert (result["tests_passed"], result["fixes"][0]["confirmed_by"], result["notes"]) == (3, "build", [])


def test_junit_4_is_dormant_beside_jupiter_and_a_patch_applies_anywhere_in_the_repository(tmp_path, repair):
    folder = maven_project(tmp_path, GateTest=CHECK)
    pom = POM.read_text().replace("</dependencies>", f"{JUNIT4}</dependencies>")
    save(folder, {"pom.xml": pom, "src/test/java/OldTest.java": OLD_TEST})
    subprocess.run(["git", "init", "--quiet", tmp_path], check=True)
    result = repair(folder, "--verify", "affected", "--patch", tmp_path / "fix.patch")
    assert_repaired(result, tests=1)
    for place, direction, operator in ((tmp_path, [], ">="), (folder, ["--reverse"], ">")):
        subprocess.run(["git", "apply", *direction, tmp_path / "fix.patch"], cwd=place, check=True)
        assert f"age {operator} 18" in (folder / "src/main/java/Gate.java").read_text()


def test_gradle_s_settings_where_the_pom_beside_it_is_broken(tmp_path, repair, mutemapr):
    if not shutil.which("gradle"):
        missing("gradle on PATH")
    mapper = "@org.mapstruct.Mapper public interface Copier { class A { public int x; } A copy(A a); }"
    fixture = "public class Guests { public static boolean admits(int age) { return Gate.admits(age); } }"
    folder = maven_project(tmp_path, GateTest=CHECK.replace("Gate.", "Guests."))
    files = {
        "pom.xml": "<project>",
        "settings.gradle": "",
        "build.gradle": GRADLE,
        "src/main/java/Copier.java": mapper,
        "src/testFixtures/java/Guests.java": fixture,
        "src/test/java/OldTest.java": OLD_TEST,
    }
    result = repair(save(folder, files), "--verify", "affected")
    assert_repaired(result, tests=1)
    (note,) = result["notes"]
    assert note.startswith("Of the project's two builds, Gradle's was used. Maven could not build")
    assert "Maven could not build" in mutemapr(folder, "doctor", "--build-tool", "maven").stdout


def test_a_further_gradle_suite_runs_if_it_is_named_or_has_failed(tmp_path, repair):
    if not shutil.which("gradle"):
        missing("gradle on PATH")
    folder = maven_project(tmp_path, GateTest=CHECK, UnitTest="Gate.admits(1);")
    (folder / "pom.xml").unlink()
    gate = folder / "src/test/java/GateTest.java"
    files = {"settings.gradle": "", "build.gradle": FURTHER_SUITE}
    save(folder, files | {"src/integrationTest/java/GateTest.java": gate.read_text()})
    gate.unlink()
    result = repair(folder, "--test", "GateTest", "--verify", "build")
    assert_repaired(result, tests=2)
    assert (result["fixes"][0]["confirmed_by"], result["not_run"]) == ("build", [])

    subprocess.run(["gradle", "--no-daemon", "integrationTest"], cwd=folder, capture_output=True)
    assert_repaired(repair(folder, "--verify", "affected"), tests=2)


@pytest.mark.parametrize(
    "settings",
    [
        "<suiteXmlFiles><file>suite.xml</file></suiteXmlFiles>",
        "<includes><include>*</include></includes><excludedGroups>remote OR unlisted</excludedGroups>",
    ],
    ids=["suite file", "group expression"],
)
def test_testng_s_classes_that_need_one_another(tmp_path, repair, settings):
    pom = re.sub(
        r"(?s)<configuration>.*</configuration>",
        f"<configuration>{settings}</configuration>",
        WITH_JUNIT4.replace(JUNIT4, TESTNG),
    )
    test = "import static org.testng.Assert.*; import org.testng.annotations.*; public class %s { %s }"
    files = {f"src/test/java/{name}.java": test % (name, body) for name, body in WITH_TESTNG.items()}
    result = repair(
        save(tmp_path, {"pom.xml": pom, "suite.xml": SUITE, "src/main/java/Gate.java": GATE, **files})
    )
    assert_repaired(result, tests=2)
    assert (result["fixes"][0]["confirmed_by"], result["notes"], result["not_run"]) == ("build", [], [])


def test_a_chain_of_calls_that_needs_all_of_javac_s_stack(tmp_path, mutemapr):
    chain = "new StringBuilder()" + ".append(1)" * 700 + ";"
    folder = maven_project(tmp_path, GateTest=chain)
    assert "The tests already pass" in mutemapr(folder, "repair", "--verify", "affected").stdout


def test_a_compile_error_is_told_with_its_place_and_the_log_is_kept(tmp_path, mutemapr):
    folder = maven_project(tmp_path, GateTest=CHECK, OtherTest="\nGate.closes();")
    done = mutemapr(folder, "repair")
    assert (done.returncode, "OtherTest.java:[2,5] cannot find symbol" in done.stderr) == (2, True)
    log = re.search(r"The whole log is (.*)\.$", done.stderr, re.MULTILINE)[1]
    assert "BUILD FAILURE" in Path(log).read_text()
