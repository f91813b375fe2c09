import os
import random
import re
from dataclasses import replace

import pytest

from mutemapr import storage
from mutemapr.errors import UserError
from mutemapr.jvm.process import heap_option
from mutemapr.project.description import Launch, Module, Project, SourceSet
from mutemapr.repair.execution.memory import plan


def project(folder, *arguments):
    launch = replace(Launch(folder), jvm_arguments=arguments)
    return Project(folder, "plain", (Module("m", folder, SourceSet(), SourceSet(), launch),))


def test_all_jvms_fit_the_budget_and_hold_the_builds_heap(tmp_path):
    chance = random.Random(0)
    for _ in range(200):
        heap, jobs = chance.randrange(64, 2000), chance.choice([None, *range(1, 20)])
        total = chance.randrange(9000, 60_000)
        budget = plan(project(tmp_path, f"-Xms{heap}m"), jobs, total)
        compilers = len(range(0, budget.workers, 3))
        assert (budget.workers + 1 + compilers) * budget.share <= total
        assert budget.warm_jvm <= budget.share
        assert int(re.sub(r"\D", "", heap_option(budget.warm_jvm))) >= heap


def test_a_small_budget_means_fewer_jobs_or_an_error(tmp_path):
    assert [plan(project(tmp_path), 8, total).workers for total in (1800, 3000, 7200)] == [1, 3, 8]
    with pytest.raises(UserError, match="need 8778 MB or more"):
        plan(project(tmp_path, "-Xmx2G"), None, 4000)


def test_the_cache_loses_what_was_used_longest_ago(tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "user_cache_path", lambda name: tmp_path)
    files = [
        storage.cache_folder(each) / name for each, name in (("a", "1.zip"), ("b", "2.json"), ("a", "3.zip"))
    ]
    for age, file in enumerate(files):
        file.write_bytes(bytes(400_000))
        os.utime(file, (1000 - age, 1000 - age))
    storage.mark_used(files[2])
    storage.trim(1)
    assert [file.exists() for file in files] == [True, False, True]
