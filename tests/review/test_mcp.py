import json
import os
import sys
from pathlib import Path

import anyio
from mcp import Client, StdioServerParameters
from scripted_model import number_of
from talks import MEAN


def as_agent(work):
    async def connect():
        server = StdioServerParameters(
            command=sys.executable, args=["-m", "uradori", "mcp"], env=dict(os.environ), cwd=Path.cwd()
        )
        async with Client(server) as client:

            async def use(tool, /, **arguments):
                result = await client.call_tool(tool, arguments)
                return json.loads(result.content[0].text) | {"is_error": result.is_error}

            await work(client, use)

    anyio.run(connect)


def test_the_official_client_writes_a_dig_on_the_web_and_cannot_sign_it(sitting, site, uradori):
    site.routes["/fog"] = "<html><body><p>Fog cancelled 37 crossings in 2024. Crews waited ashore.</p></body></html>"
    site.routes["/searxng/search"] = {
        "results": [{"url": f"{site.url}/fog", "title": "Fog", "content": "Fog and crossings"}]
    }

    async def work(client, use):
        names = {each.name for each in (await client.list_tools()).tools}
        assert names == {
            *[
                "search",
                "fetch",
                "read",
                "check",
                "run",
                "save",
                "provenance",
                "rerun",
                "review",
                "dig",
                "report",
                "more",
            ]
        }
        assert (await use("search", query="fog"))["results"][0]["title"] == "Fog"
        step, asked = await use("dig", question="How many crossings did fog cancel?"), []
        assert (await use("dig", id=step["id"], reply={"wrong": 1}))["is_error"]
        assert await use("dig", id=step["id"]) == step
        while step["state"] == "waiting":
            request = step["request"]
            asked.append(kind := next(iter(request["schema"]["properties"])))
            reply = (
                {"readings": [{"meaning": "As asked", "queries": ["fog crossings"]}]}
                if kind == "readings"
                else {"chosen": [1]}
            )
            if kind == "statements":
                text = f"Fog cancelled {73 if asked.count(kind) == 1 else 37} crossings in 2024."
                reply = {"statements": [{"text": text, "sources": [number_of(request["prompt"], "Fog cancelled")]}]}
                reply |= {"searches": []} if "searches" in request["schema"]["properties"] else {}
            step = await use("dig", id=step["id"], reply=reply)
        assert asked == ["readings", "chosen", "statements", "statements"]
        assert {each["status"] for each in step["claims"]} == {"verified"}
        assert (
            "No independent inspector ran." in step["notes"] and step["agent"] and step["model"].startswith("outside:")
        )
        assert (await use("report", id=step["id"], sign="Me"))["is_error"]
        Path("more.md").write_text("Storms cancelled 12 crossings in 2024. Crews rested.")
        text = step["answer"].replace("## Sources", "Storms cancelled 12 crossings in 2024.\n\n## Sources")
        report = await use("report", id=step["id"], add=["more.md"], text=text)
        assert report["level"] == "report" and report["claims"][0]["text"].startswith("12") and report["open"]
        assert "An outside agent wrote this text." in report["notes"]

    as_agent(work)
    [dug, reported] = sitting.project.artifacts()
    assert (dug.author, reported.author) == ("model", "model")
    assert [each["role"] for each in sitting.project.parts(dug)["messages"]] == ["system", "user", "assistant"] * 4


def test_the_official_client_runs_an_analysis_and_nothing_it_wrote_is_a_source(sitting, uradori, tmp_path):
    (tmp_path / "secret.txt").write_text("secret")
    Path("long.txt").write_text("".join(f"Line {n} of the log.\n" for n in range(9000)))

    async def work(client, use):
        ran = await use("run", code=MEAN + "open('mean.csv', 'w').write(f'mean,{sum(masses) / len(masses)}')")
        assert (ran["status"], ran["wrote"]) == ("ok", ["mean.csv"])
        assert (await use("save", name="mean.csv"))["written_by"] == "code"
        assert (await use("provenance", ref="mean.csv"))["inputs"][0]["path"] == "birds.csv"
        assert (await use("rerun", ref="mean.csv"))["outcome"] == "identical"
        assert (await use("check", text="The mean body mass is 4,562 g."))["counts"]["verified"] == 1
        found = (await use("review", text="The mean body mass is 4,652 g."))["findings"]
        assert [each["kind"] for each in found] == ["value-mismatch"]

        Path("planted.csv").write_text("site,nests\nCliff,612\n")
        await use(
            "run", code="import csv\nprint('Nests at Cliff:', next(csv.DictReader(open('planted.csv')))['nests'])"
        )
        assert (await use("check", text="Cliff has 612 nests.", sources=["planted.csv"]))["counts"]["verified"] == 0
        assert "--read" in (await use("read", source="../secret.txt"))["error"]
        assert (await use("run", code="1", network=True))["is_error"]

        first = await use("read", source="long.txt")
        pages = [await use("read", source="long.txt", page=page + 1) for page in range(first["pages"])]
        assert len(pages) > 2 and "".join(each["text"] for each in pages) == Path("long.txt").read_text()
        long = await use("run", code="print(open('long.txt').read())")
        rest = [await use("more", result=long["result"], page=page + 1) for page in range(long["pages"])]
        assert "Line 8999 of" in json.loads("".join(each["text"] for each in rest))["output"]

    as_agent(work)
    Path("mine.md").write_text("Cliff has 612 nests.")
    check = "check", "mine.md", "--source", "planted.csv", "--strict"
    assert [uradori(*check).code, uradori("save", "planted.csv").code, uradori(*check).code] == [1, 0, 0]
