import shutil
from pathlib import Path

import pytest


@pytest.fixture
def shop(tmp_path):
    """A copy of the example: a Maven project with one bug in Cart.java and one in Shipping.java."""
    example = Path(__file__).parents[2] / "examples" / "shop"
    return shutil.copytree(example, tmp_path / "shop", ignore=shutil.ignore_patterns("target"))
