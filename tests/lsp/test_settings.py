import json
from pathlib import Path

import pytest

from mutemapr.lsp.settings import Settings, parse_settings

MANIFEST = Path(__file__).parents[2] / "vscode-extension" / "package.json"
DECLARED = json.loads(MANIFEST.read_text())["contributes"]["configuration"]["properties"]
# The extension reads this one itself.
SERVER_SETTINGS = sorted(DECLARED.keys() - {"mutemapr.serverPath"})


def section(name, value):
    for key in reversed(name.split(".")[1:]):
        value = {key: value}
    return value


@pytest.mark.parametrize("name", SERVER_SETTINGS)
def test_the_extension_and_the_server_agree(name):
    declared = DECLARED[name]
    kind = declared["type"] if isinstance(declared["type"], str) else declared["type"][0]
    other = {"string": "x", "array": ["x"], "number": 7, "boolean": not declared["default"]}[kind]
    assert parse_settings(section(name, declared["default"]), None, True) == (Settings(), [])
    assert parse_settings(section(name, other), None, True)[0] != Settings()


@pytest.mark.parametrize("name", SERVER_SETTINGS)
def test_a_setting_of_the_wrong_kind_is_named_and_keeps_its_default(name):
    settings, [problem] = parse_settings(section(name, [-1]), None, True)
    assert settings == Settings()
    assert problem.startswith(f"{name} must be")


def test_paths_start_at_the_workspace_folder_or_at_home(tmp_path):
    settings, _ = parse_settings({"model": "models/a", "javaHome": "~/jdk"}, tmp_path, True)
    assert settings.model == tmp_path / "models" / "a"
    assert settings.project.java_home == (Path.home() / "jdk").resolve()


def test_an_untrusted_workspace_gives_no_paths_and_starts_nothing(tmp_path):
    given = {"model": "m", "javaHome": "j", "classpath": ["c"], "testDirs": ["t"], "repair": {"onSave": True}}
    settings, _ = parse_settings(given, tmp_path, False)
    assert settings == Settings(tmp_path, trusted=False, ask_build_tool=False, code_lens=False)
