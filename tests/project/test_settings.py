import pytest

from mutemapr.project.arguments import compiler_arguments, jvm_arguments, release_in
from mutemapr.project.maven_step import Step
from mutemapr.project.surefire import launch_of

CLASSES = ["a.CartTest", "a.CartTest$Inner", "a.b.TestShop", "a.CartIT", "Loose"]


def launch(folder="/", **settings):
    facts = {"goal": "test", "module": "m", "folder": str(folder), "properties": {}, "runners": []}
    facts |= {"runsOnlyPlatform": "false", "toolchainJava": None, "javaHome": "/jdk"}
    return launch_of(
        Step(
            {
                **facts,
                "output": "classes",
                "testOutput": "target/test-classes",
                "settings": list(settings.items()),
            }
        ),
        (),
        {},
    )


@pytest.mark.parametrize(
    ("settings", "run"),
    [
        ({}, ["a.CartTest", "a.b.TestShop"]),
        ({"includes": "**/*IT.java, Loose"}, ["a.CartIT", "Loose"]),
        ({"includes": "a.b.TestShop.*"}, ["a.b.TestShop"]),
        ({"includes": "%regex[.*Cart(IT|Test)\\.class]"}, ["a.CartTest", "a.CartIT"]),
        ({"test": "%regex[.*IT.class#one.*|two.*], %regex[Loose.*]"}, ["a.CartIT", "Loose"]),
        ({"excludes": "**/b/**"}, ["a.CartTest"]),
        ({"test": "Cart*, !CartTest*"}, ["a.CartIT"]),
    ],
)
def test_surefire_class_patterns(settings, run):
    assert [name for name in CLASSES if launch(**settings).runs_class(name)] == run


def test_surefire_method_patterns():
    chosen = launch(test="CartTest#add*+total")
    methods = [
        name for name in ("addsOne", "total", "totals") if chosen.method_filter.admits(f"a.CartTest#{name}")
    ]
    assert methods == ["addsOne", "total"]


def test_arg_line_keeps_backslashes_and_drops_unset_properties():
    line = "@{argLine} -Xmx1g\n '-Dhome=C:\\My Files'"
    assert launch(argLine=line, enableAssertions="false").jvm_arguments == ("-Xmx1g", "-Dhome=C:\\My Files")


def test_coverage_agents_and_debuggers_are_left_out():
    given = ["-javaagent:/m2/org.jacoco.agent-runtime.jar=destfile=x", "-agentlib:jdwp=suspend=y"]
    assert jvm_arguments([*given, "-javaagent:/m2/mockito.jar"]) == ("-javaagent:/m2/mockito.jar",)


def test_module_options_are_rewritten_for_the_class_path():
    given = ["--add-opens", "java.base/java.util=app", "--add-opens=app/app.x=junit", "--add-reads", "a=b"]
    assert jvm_arguments(given) == ("--add-opens=java.base/java.util=ALL-UNNAMED",)


def test_only_options_that_change_the_meaning_reach_javac():
    kept = compiler_arguments(["-Werror", "-source", "1.8", "-Xplugin:ErrorProne", "-Akey=1", "-parameters"])
    assert kept == ("-source", "1.8", "-Akey=1", "-parameters")
    assert release_in(kept) == 8
