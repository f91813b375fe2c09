import pytest

import mutemapr  # noqa: F401 - turns onnxruntime's telemetry off before any test imports it


@pytest.fixture(scope="session")
def javac():
    from mutemapr_training.evaluate.javac import Javac

    with Javac() as running:
        yield running
