"""A reactor whose fault, in `stock`, fails only the tests of `orders`."""

import pytest

from mutemapr.project.loading import load_project
from mutemapr.project.lookup import surroundings_of

SHELF = "stock/src/main/java/stock/Shelf.java"


@pytest.fixture(scope="module")
def folder(copy_project):
    return copy_project("warehouse", "mvn")


@pytest.fixture(scope="module")
def project(folder):
    return load_project(folder)


def test_modules_come_after_those_that_they_need(project):
    assert [(module.name, module.dependencies) for module in project.modules] == [
        ("example.warehouse:stock", ()),
        ("example.warehouse:orders", ("example.warehouse:stock",)),
    ]


def test_compiler_settings(project, folder):
    stock, orders = project.modules
    assert stock.main.files() == [folder / SHELF]
    assert (stock.main.release, stock.main.encoding) == (17, "ISO-8859-1")
    assert stock.main.compiler_arguments == ("--release", "17", "-parameters")
    assert [jar.name for jar in stock.main.processor_path] == ["lombok-1.18.42.jar"]
    assert orders.main.classpath == (folder / "stock/target/classes",)


def test_surefire_settings(project, folder):
    launch = project.modules[1].launch
    assert launch.working_folder == folder / "orders/data"
    assert launch.jvm_arguments == (
        "-ea",
        "-Dorders.late=resolved",
        "-Dorders.greeting=good day",
        "--add-opens=java.base/java.lang=ALL-UNNAMED",
    )
    assert launch.system_properties["orders.region"] == "north, south"
    assert launch.environment == {"ORDERS_MODE": "test"}
    assert launch.excluded_tags == ("slow",)
    assert launch.runs_class("orders.DeskTest")
    assert not launch.runs_class("orders.ManualTest")


def test_launcher_and_engine_match_the_projects_junit(project):
    jars = {entry.name for entry in project.modules[1].launch.classpath}
    assert {"junit-platform-launcher-1.14.5.jar", "junit-jupiter-engine-5.14.5.jar"} <= jars


def test_a_module_brings_only_what_it_needs(project, folder):
    assert load_project(folder / "stock").modules == project.modules[:1]
    assert load_project(folder / "orders").modules == project.modules


def test_surroundings_come_from_the_last_answer(project, folder):
    around = surroundings_of(folder / "orders/src/test/java/orders/DeskTest.java")
    assert folder / "stock/src/main/java" in around.source_roots
    assert "mockito-core-5.20.0.jar" in {jar.name for jar in around.classpath}
    assert around.encoding == "ISO-8859-1"


def test_doctor(project, folder, mutemapr):
    shown = mutemapr(folder, "doctor").stdout
    assert f"ok      Build   Maven in {folder}\n" in shown
    assert "example.warehouse:stock: 1 source and 2 test files, Java 17, ISO-8859-1\n" in shown
    assert "ok      Tests   JUnit 4, JUnit Platform\n" in shown


def test_repair_across_modules(project, folder, repair):
    """Lombok, module-info, Latin-1, Mockito, JUnit 3, 4 and 5; SettingsTest needs all of the POM."""
    before = (folder / SHELF).read_bytes()
    result = repair(folder, "--apply", "--verify", "full")
    assert {name.partition("[")[0].partition("(")[0] for name in result["failing_tests"]} == {
        "orders.DeskTest#shipsTheOnlyPiece",
        "orders.DeskTest#shipsWhatIsThere",
        "orders.DeskTest$LargeShelf#holdsItsWholeStock",
    }
    assert result["fixes"][0]["tests_run"] == 13
    assert (folder / SHELF).read_bytes() == before.replace(b"wanted < get", b"wanted <= get")
