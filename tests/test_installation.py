"""Installed as a user would, into an empty environment outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGED = ["pyproject.toml", "hatch_build.py", "README.md", "LICENSE", ".gitignore"]


def run(*command, folder):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Holds a repository with the work tree's sources, and an environment."""
    home = tmp_path_factory.mktemp("home")
    for name in ("server", "model_training"):
        shutil.copytree(ROOT / name, home / "clone" / name, ignore=shutil.ignore_patterns("*.jar"))
    for name in PACKAGED:
        shutil.copy(ROOT / name, home / "clone")
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Sources"]):
        run("git", *author, *step, folder=home / "clone")
    run(sys.executable, "-m", "venv", "venv", folder=home)
    return home


def test_the_command_from_a_wheel_of_the_repository_repairs_the_example(home):
    pip, repository = home / "venv/bin/pip", f"git+{(home / 'clone').as_uri()}"
    run(pip, "wheel", "--no-deps", "--wheel-dir", "dist", repository, folder=home)
    run(pip, "install", "--no-compile", *(home / "dist").iterdir(), folder=home)
    assert not list(home.glob("venv/lib/*/site-packages/torch"))

    shop = shutil.copytree(ROOT / "examples/shop", home / "shop", ignore=shutil.ignore_patterns("target"))
    options = ["--json", "--top", "1", "--verify", "affected"]
    (fix,) = json.loads(run(home / "venv/bin/mutemapr", "repair", *options, folder=shop))["fixes"]
    assert fix["verified"]
    assert [Path(edit["file"]).stem for edit in fix["edits"]] == ["Cart", "Shipping"]
