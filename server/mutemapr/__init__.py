"""MuTemAPR. Every Python module is internal; docs/interface.md lists the public surface."""

import os

# onnxruntime reads this on its first import, and sends telemetry without it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
