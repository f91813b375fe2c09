"""Keeps whatever runs a candidate from writing outside the scratch folder, and off the network."""
