import os

import pytest

import mutemapr  # noqa: F401 - turns onnxruntime's telemetry off before any test imports it

# The tests start hundreds of JVMs, and none lives long enough for the optimising compiler to pay off.
os.environ["JAVA_TOOL_OPTIONS"] = " ".join(
    ["-XX:TieredStopAtLevel=1 -XX:+UseSerialGC", os.environ.get("JAVA_TOOL_OPTIONS", "")]
)


@pytest.fixture(scope="session")
def javac():
    from mutemapr_training.evaluate.javac import Javac

    with Javac() as running:
        yield running
