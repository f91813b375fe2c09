"""Compiles patches and runs tests, in a pool of warm JVMs."""
