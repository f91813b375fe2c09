"""Reproduces the shipped model. Every Python module is internal; `mutemapr-train` is the public surface."""

import mutemapr  # noqa: F401  (turns onnxruntime's telemetry off before an exporter imports it)
