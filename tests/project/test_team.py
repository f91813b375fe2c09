import pytest

from mutemapr.errors import UserError
from mutemapr.project.description import ProjectOptions
from mutemapr.project.loading import load_project
from mutemapr.repair.workspace.program import Program
from tests.repair.projects import write

SETTINGS = """
never_edit = ["./src/main/java/old", "**/*Dto.java"]

[tests]
exclude = ["*SlowTest", "CartTest#online"]

[environment]
SHOP = "café"

[limits]
timeout = 7.5
"""


def load(folder, settings, **saved_as):
    write(folder, **dict.fromkeys(["Cart", "CartDto", "old/Till", "older/Till", "CartTest"], ""))
    (folder / "mutemapr.toml").write_text(settings, **{"encoding": "utf-8"} | saved_as)
    return load_project(folder, ProjectOptions(classpath=""))


@pytest.mark.parametrize("saved_as", [{}, {"encoding": "utf-8-sig", "newline": "\r\n"}])
def test_settings_reach_the_project(tmp_path, saved_as):
    project = load(tmp_path, SETTINGS, **saved_as)
    editable = [file.path for file in Program(project, {}, None).editable]
    assert [path.as_posix().rpartition("java/")[2] for path in editable] == ["Cart.java", "older/Till.java"]
    launch = project.modules[0].launch
    assert [launch.runs_class(name) for name in ("a.CartTest", "a.VerySlowTest")] == [True, False]
    assert [launch.method_filter.admits(f"a.CartTest#{name}") for name in ("total", "online")] == [
        True,
        False,
    ]
    assert (launch.environment, project.settings.timeout) == ({"SHOP": "café"}, 7.5)


@pytest.mark.parametrize(
    "pattern", [r"src\main\java\old", "src/main/java/old/", r".\src\**\old", "/src/*/java/old"]
)
def test_a_folder_is_protected_however_it_is_written(tmp_path, pattern):
    project = load(tmp_path, f"never_edit = ['{pattern}', 'lgeacy']")
    program = Program(project, {}, None)
    assert [file.path.parent.name for file in program.editable] == ["java", "java", "older"]
    assert program.notes == ["never_edit in mutemapr.toml has lgeacy, which matches no source file."]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("[limits]\ntimeuot = 1", r"unknown key limits\.timeuot\. Did you mean limits\.timeout\?"),
        ("[colours]\n", "unknown key colours. The keys are never_edit"),
        ("never_edit = 'old'", "never_edit must be a list of strings"),
        ("limits.jobs = true", r"limits\.jobs must be a positive whole number"),
        ("limits.timeout = nan", "must be a positive number"),
        ("environment.PORT = 80", "environment must be a table of strings"),
        ("never_edit = [", r"mutemapr\.toml cannot be read as TOML"),
    ],
)
def test_a_mistake_is_named(tmp_path, settings, message):
    with pytest.raises(UserError, match=message):
        load(tmp_path, settings)
