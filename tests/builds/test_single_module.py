"""One Maven module with JUnit 3.8 and folders of its own choosing, on old and new JDKs."""

import json
import os
import shutil
import subprocess
import sys
import time

import psutil
import pytest

from mutemapr.project.loading import load_project
from tests.tools import jdk

WEEK = "source/calendar/Week.java"


@pytest.fixture(scope="module")
def original(copy_project):
    folder = copy_project("calendar", "mvn")
    load_project(folder)  # downloads with the default JDK, which has the machine's certificates
    return folder


@pytest.fixture
def folder(original, copy_project):
    return copy_project("calendar", "mvn")


def test_answer_is_kept_until_a_build_file_changes(original):
    def asks_maven():
        messages = []
        load_project(original, progress=messages.append)
        return bool(messages)

    with (original / WEEK).open("a") as source:
        source.write("// edited\n")
    assert not asks_maven()
    pom = original / "pom.xml"
    pom.write_text(pom.read_text().replace("<version>1.0<", "<version>1.1<"))
    assert asks_maven()
    assert not asks_maven()


@pytest.mark.parametrize(
    ("version", "specification", "verify"), [(8, "1.8", []), (25, "25", ["--verify", "affected"])]
)
def test_repair_on_jdk(folder, repair, version, specification, verify):
    result = repair(folder, "--java-home", jdk(version), *verify, EXPECTED_JAVA=specification)
    assert result["failing_tests"] == ["calendar.WeekTest#testWeekend"]
    assert "+        return day == 6 || day == 7;" in result["fixes"][0]["diff"]


def test_an_unknown_test_is_refused(original, mutemapr):
    done = mutemapr(original, "repair", "--test", "MonthTest")
    assert (done.returncode, done.stdout) == (2, "")
    assert "MonthTest" in done.stderr


def test_a_compile_error_is_named(folder, mutemapr):
    (folder / WEEK).write_text("package calendar;\nclass Week { int day = ; }\n")
    done = mutemapr(folder, "repair", "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["status"]) == (2, "error")
    assert "Week.java:[2," in result["message"]
    assert "fix the compile errors first" in result["message"]


def test_a_project_without_tests_is_refused(folder, mutemapr):
    shutil.rmtree(folder / "tests")
    for command in ("repair", "doctor"):
        done = mutemapr(folder, command)
        assert done.returncode == 2
        assert "no tests" in (done.stdout + done.stderr).lower()


@pytest.mark.parametrize("command", ["repair", "doctor"])
def test_a_missing_jdk_is_named(folder, mutemapr, command):
    done = mutemapr(folder, command, JAVA_HOME=str(folder / "nowhere"))
    assert done.returncode == 2
    assert "Install a JDK" in done.stdout + done.stderr


def test_a_missing_build_tool_is_named(folder, mutemapr):
    done = mutemapr(folder, "doctor", PATH=str(folder))
    assert done.returncode == 2
    assert "it has no mvnw and mvn is not on PATH" in done.stdout


@pytest.mark.skipif(os.name == "nt", reason="the wrapper is a shell script")
def test_the_wrapper_is_preferred_even_without_its_executable_bit(folder, mutemapr):
    (folder / "mvnw").write_text("echo '[ERROR] said the wrapper'; exit 1\n")
    assert "said the wrapper" in mutemapr(folder, "doctor").stdout


def test_maven_ends_when_we_are_killed(folder):
    with subprocess.Popen([sys.executable, "-m", "mutemapr", "doctor", folder]) as process:
        while not (jvms := [p for p in psutil.Process(process.pid).children() if p.name() == "java"]):
            assert process.poll() is None
            time.sleep(0.05)
        process.kill()
    while any(jvm.is_running() and jvm.status() != psutil.STATUS_ZOMBIE for jvm in jvms):
        time.sleep(0.05)
    assert not (folder / "target/test-classes").exists()
