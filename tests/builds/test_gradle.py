"""A build in both DSLs: `fines` has TestNG and a generated source, `loans` has JUnit 6."""

import pytest

from mutemapr.errors import UserError
from mutemapr.project.loading import load_project

FINE = "fines/src/main/java/fines/Fine.java"


@pytest.fixture(scope="module")
def folder(copy_project):
    return copy_project("library", "gradle")


@pytest.fixture(scope="module")
def project(folder):
    return load_project(folder)


def test_modules_use_each_others_classes_and_not_their_jars(project, folder):
    fines, loans = project.modules
    assert (fines.name, loans.name, loans.dependencies) == (":fines", ":loans", (":fines",))
    assert folder / "fines/build/classes/java/main" in loans.launch.classpath
    assert not [entry for entry in loans.launch.classpath if entry.name == "fines.jar"]


def test_generated_sources_are_told_apart(project, folder):
    main = project.modules[0].main
    assert main.roots == (folder / "fines/src/main/java",)
    assert main.generated_roots == (folder / "fines/build/generated/rate",)


def test_groovy_dsl(project):
    launch = project.modules[0].launch
    assert (launch.framework, launch.excluded_tags) == ("testng", ("slow",))


def test_kotlin_dsl(project, folder):
    loans = project.modules[1]
    launch = loans.launch
    assert (loans.main.release, launch.framework, launch.working_folder) == (17, "platform", folder / "loans")
    assert launch.system_properties["loans.branch"] == "east side"
    assert launch.environment == {"LOANS_MODE": "test"}
    assert launch.method_filter.admits("loans.LoanTest#lateLoanIsFined")
    assert not launch.method_filter.admits("loans.LoanTest#excludedByFilter")


def test_repair_across_modules(project, folder, repair):
    before = (folder / FINE).read_text()
    result = repair(folder, "--apply", "--verify", "full")
    assert sorted(result["failing_tests"]) == [
        "fines.FineTest#eachLateDayCosts",
        "loans.LoanTest#lateLoanIsFined",
    ]
    assert (result["fixes"][0]["confirmed_by"], result["not_run"]) == ("build", [])
    assert {place["file"] for place in result["suspicious"]} <= {FINE, "loans/src/main/java/loans/Loan.java"}
    assert (folder / FINE).read_text() == before.replace("daysKept + daysAllowed", "daysKept - daysAllowed")


def test_a_broken_script_is_named_with_its_cause(project, tmp_path):
    (tmp_path / "settings.gradle").write_text("throw new GradleException('no licence key')")
    with pytest.raises(UserError, match=r"(?s)^Gradle could not build.*no licence key.*gradle testClasses"):
        load_project(tmp_path)
