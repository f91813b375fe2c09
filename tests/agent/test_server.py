import asyncio
import json
import os
import sys

import psutil
from mcp import Client, StdioServerParameters

from tests.repair.projects import junit
from tests.verify.test_verifier import BREAKS, FIX, MAIN, diff, project


def client_of(folder):
    arguments = ["-m", "mutemapr", "mcp", str(folder), "--classpath", junit(), "--jobs", "1"]
    return Client(StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ)))


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    assert len(json.dumps(result.structured_content)) < 4000
    return result.structured_content


def jvms():
    return {each.pid for each in psutil.Process().children(recursive=True) if each.name() == "java"}


def test_an_agent_goes_from_a_failure_to_a_verified_fix(tmp_path):
    folder, messages = project(tmp_path), []
    before = {each: each.read_bytes() for each in folder.rglob("*") if each.is_file()}

    async def note(progress, total, message):
        messages.append(message)

    async def work():
        async with client_of(folder) as client:
            tools = (await client.list_tools()).tools
            assert {each.name for each in tools} == {"run_tests", "explain", "repair", "verify"}
            assert all(each.annotations.read_only_hint for each in tools)
            first = (await client.call_tool("run_tests", progress_callback=note)).structured_content
            assert (first["status"], first["failures"][0]["actual"]) == ("failed", "100")
            assert "Running the tests" in messages
            assert "with `amount` being 100" in (await call(client, "explain"))["suspicious"][0]["why"][0]
            fix = (await call(client, "repair", timeout=60))["fixes"][0]
            assert (fix["grade"], "amount >= 100" in fix["diff"]) == ("likely", True)

            (good,) = (await call(client, "verify", patches=[fix["diff"]], evidence=False))["fixes"]
            running = jvms()
            (bad,) = (await call(client, "verify", patches=[diff(folder, BREAKS).decode()], evidence=False))[
                "fixes"
            ]
            assert (good["verified"], bad["broken_tests"], jvms()) == (True, ["PriceTest#small"], running)
            assert before == {each: each.read_bytes() for each in folder.rglob("*") if each.is_file()}

            (folder / MAIN).write_text((folder / MAIN).read_text().replace(*FIX[1:]))
            assert await call(client, "run_tests") == {"status": "passed", "tests_passed": 4}

    asyncio.run(work())


def test_it_stays_in_its_folder_and_a_cancelled_call_makes_way(tmp_path):
    folder = project(tmp_path / "project")
    (tmp_path / "secret.diff").write_bytes(diff(folder, FIX))
    (folder / "src/test/java/NeverTest.java").write_text(
        "public class NeverTest { @org.junit.Test public void t() { assert Price.total(1) * 0 > 0; } }"
    )
    searching = asyncio.Event()

    async def note(progress, total, message):
        if message.startswith("Searching"):
            searching.set()

    async def work():
        async with client_of(folder) as client:
            outside = "--- /dev/null\n+++ b/../Other.java\n@@ -0,0 +1 @@\n+x\n"
            for arguments in ({"patch_files": ["../secret.diff"]}, {"patches": [outside]}):
                result = await client.call_tool("verify", arguments)
                assert (result.is_error, "is outside" in result.content[0].text) == (True, True)
            repair = asyncio.create_task(
                client.call_tool("repair", {"timeout": 3600}, progress_callback=note)
            )
            await searching.wait()
            repair.cancel()
            assert len((await call(client, "run_tests"))["failures"]) == 2

    asyncio.run(asyncio.wait_for(work(), 600))
