"""Warnings, and the order of plausible patches."""
