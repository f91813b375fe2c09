import os
from pathlib import Path

from mutemapr.jvm import signatures
from tests.repair.projects import junit


def test_a_damaged_archive_is_written_again():
    jars = [Path(each) for each in junit().split(os.pathsep)]
    name = "org.junit.Assert"
    stubs = next(each for each in signatures.library_sources(jars) if each.find(name))
    expected, archive = stubs.find(name), stubs._path
    data = archive.read_bytes()
    at = stubs._archive.getinfo(name).header_offset + 60
    archive.write_bytes(data[:at] + bytes(40) + data[at + 40 :])
    assert expected in [each.find(name) for each in signatures.library_sources(jars)]


def test_the_jdk_has_only_what_the_projects_release_of_java_had():
    (eight,), (today,) = signatures.library_sources(release=8), signatures.library_sources()
    assert b"isBlank" in today.find("java.lang.String") and today.find("java.net.http.HttpClient")
    assert b"isBlank" not in eight.find("java.lang.String") and not eight.find("java.net.http.HttpClient")
    assert b"isEmpty" in eight.find("java.lang.String") and b"Entry" in eight.find("java.util.Map")
