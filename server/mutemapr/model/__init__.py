"""Ranks edits: features, the ONNX network, the frequency prior and the masked search."""
