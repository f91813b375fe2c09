"""The processes that do the server's heavy work: one for quick fixes, and one for each project's repairs.

They never hold the server's interpreter lock, and a crash in one costs a single answer. None imports pygls.
"""
