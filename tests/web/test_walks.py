import json
import re
import time
from pathlib import Path

import pytest
from made_pdfs import drawn
from PIL import Image
from playwright.sync_api import expect
from provider_server import SILENCE, ToolCall, serving
from talks import MEAN
from workbench import JAPANESE, STATIC

expect.set_options(timeout=30_000)

ROUTES = b"Route,Passengers\nGull Island,226000\nNorth Quay,134000\n"
REPORT = drawn("Ferry report\n\nThe fleet has new boats.", "Fog cancelled 37 crossings in 2024.\nCrews waited ashore.")
HOSTILE = "<img src=x onerror=document.title=1><script>document.title=1<\\/script>"


def tool(name, /, **arguments):
    return ToolCall(json.dumps(arguments), name)


def test_every_word_of_the_page_has_its_japanese():
    used = {
        json.loads(found)
        for file in STATIC.rglob("*.js")
        for found in re.findall(r'\bt\(("(?:[^"\\]|\\.)*")', file.read_text("utf-8"))
    }
    assert used == set(JAPANESE)


def test_a_draft_is_checked_and_each_claim_opens_its_place(tab):
    tab.type(
        "Text",
        "# 🚢 The ferry\n\nFog cancelled **37 crossings** in 2024. North Quay had "
        f"143,000 passengers.\n\nIt employs 85 people. `{HOSTILE}`",
    )
    tab.give(".sources", **{"report.pdf": REPORT, "<b>routes.csv": ROUTES})
    expect(tab(".sources li")).to_have_count(2)
    tab.page.reload()
    tab.look("check-form")
    tab.press("Check the draft")
    expect(tab("mark.contradicted.current")).to_contain_text("143,000")
    expect(tab(".panel .grid mark.hit")).to_have_text("134000")
    expect(tab(".panel figcaption strong")).to_have_text("<b>routes.csv")
    tab.look("check-table")
    tab("mark.verified").first.click()
    expect(tab(".sheet img")).to_have_js_property("naturalHeight", 1600)
    box, sheet = tab(".box").bounding_box(), tab(".sheet").bounding_box()
    # "Fog cancelled " is 65 points wide, and begins 72 points in and 142 down on a page of 595 by 842.
    assert (
        round((box["x"] - sheet["x"]) / sheet["width"], 2),
        round((box["y"] - sheet["y"]) / sheet["height"], 2),
    ) == (0.23, 0.16)
    tab.look("check-pdf")
    for _ in range(2):
        tab.page.keyboard.press("n")
    expect(tab("mark.unverified.current")).to_contain_text("85")
    tab.press("Mark as checked")
    tab.answer("Your name", "A reader", "Save")
    tab.page.wait_for_url(re.compile("claim=4"))
    tab.page.reload()
    expect(tab(".by-hand")).to_contain_text(tab.words("Checked by {0}", "A reader"))
    expect(tab("mark.unverified.vouched")).to_have_count(1)
    expect(tab(".prose")).to_contain_text(HOSTILE)


def test_a_conversation_from_its_plan_to_the_cell_behind_a_number(tab, needs):
    needs("bwrap")
    wrong = "The mean body mass is 4,652 g. Nests rose 17%, chicks 41%, and eggs 73%. ![x](http://127.0.0.1:9/x.png)"
    replies = [
        tool("plan", steps=[{"text": "Compute the mean"}]),
        tool("run", code=MEAN + "open('mean.txt', 'w').write(f'Mean body mass (g): {sum(masses) / len(masses)}');"),
        tool("step", number=1),
        tool("save", name="mean.txt"),
        wrong,
        "Correction: the mean body mass is 4,562 g, in mean.txt.",
        SILENCE,
    ]
    with serving(*replies) as provider:
        tab.follow("Conversation")
        tab.look("conversation-empty")
        tab.follow("Choose one in the settings.")
        tab("input:not([type])").nth(0).fill("openai:local")
        tab("input:not([type])").nth(1).fill("none")
        tab.type("Address of an OpenAI-compatible server", f"{provider.url}/v1")
        tab.press("Save")
        expect(tab(".notice")).to_be_visible()
        tab.follow("Conversation")
        tab.type("Message", "平均は？")
        tab(".composer textarea").dispatch_event("keydown", {"key": "Enter", "isComposing": True})
        tab.page.reload()
        expect(tab(".composer textarea")).to_have_value("平均は？")
        expect(tab(".bubble")).to_have_count(0)
        tab(".composer textarea").press("Enter")
        expect(tab(".question")).to_contain_text("Compute the mean")
        tab.page.reload()
        expect(tab(".question")).to_be_visible()
        tab.look("conversation-question")
        tab.press("Approve")
        expect(tab(".cell .output").first).to_contain_text("4562.0")
        expect(tab(".review")).to_have_count(2)
        expect(tab(".plan li.done")).to_have_count(1)
        expect(tab(".finding")).to_have_count(3)
        tab.press("Show all {0}", 4)
        tab(".finding summary").last.click()
        expect(tab(".finding[open]")).to_contain_text("The source gives 4562.0")
        tab.look("conversation")
        tab(".finding summary").first.click()
        tab.press("Dismiss")
        tab.answer("Why does it not apply?", "It is my own figure.", "Dismiss")
        tab.select(".prose p")
        tab(".assistant .actions button").first.click()
        tab.answer(None, "Where is this from?", "Add")
        tab(".menu summary").click()
        tab.page.get_by_role("switch").uncheck()
        tab.press("Send")
        while len(provider.received) < len(replies):
            tab.page.wait_for_timeout(50)
        assert "Where is this from?" in json.dumps(provider.received[-1].body)
        tab.page.get_by_role("button", name=tab.words("Stop")).last.click()
        expect(tab(".message.notice")).to_contain_text(tab.words("Stopped."))
        tab.press("Request review")
        expect(tab(".review").last).to_be_visible()
    tab.page.get_by_role("button", name=tab.words("Check its claims")).last.click()
    expect(tab(".evidence pre").first).to_contain_text("sum(masses)")
    expect(tab(".evidence .place mark.hit").first).to_have_text("4562.0")
    tab.look("check-code")
    tab.follow("Files")
    tab.follow("mean.txt")
    tab.follow("Provenance")
    expect(tab(".node")).to_contain_text(["birds.csv", "mean.txt@1"])
    tab.press("Re-run")
    expect(tab(".badge").last).to_contain_text(tab.words("identical"))
    tab.look("provenance")
    for part, shown in (
        ("Messages", "平均は？"),
        ("Execution log", "4562.0"),
        ("Environment", tab.words("{0} differ from today's", 0)),
        ("Review", tab.words("This version has not been reviewed.")),
    ):
        tab.follow(part)
        expect(tab(".page")).to_contain_text(shown)
    tab.follow("Environment")
    tab.look("environment")


def test_a_question_climbs_from_look_to_a_signed_report(tab, site):
    page = "<html><body><h1>Harbour</h1><p>Fog cancelled 37 crossings in 2024. Crews waited ashore.</p></body></html>"
    site.routes["/fog"] = lambda asked: time.sleep(1) or page
    found = [
        {"url": f"{site.url}/{name}", "title": f"Fog and crossings, {name}", "content": "Fog cancelled crossings"}
        for name in ("fog", "gone")
    ]
    site.routes["/searxng/search"] = {"results": found}
    tab.follow("Research")
    tab.type("Question", "How many crossings did fog cancel?")
    tab.look("research")
    tab.press("Look")
    expect(tab(".staircase [aria-current]")).to_have_text("Look")
    tab.look("look")
    tab.press("Take it up to a Dig")
    expect(tab(".progress li").first).to_be_visible()
    expect(tab(".missing a")).to_have_attribute("href", f"{site.url}/gone")
    tab.look("dig")
    tab.give(".missing", **{"copy.md": b"# Board\n\nFog cancelled 41 crossings in 2024. The board regrets it.\n"})
    expect(tab(".staircase [aria-current]")).to_have_text("Report")
    expect(tab(".missing")).to_have_count(0)
    expect(tab(".bar .primary")).to_be_disabled()
    expect(tab(".reading .card blockquote")).to_contain_text(["crossings", "crossings"])
    tab.look("report")
    while tab(".bar .primary").is_disabled():
        left = tab(".bar .primary").inner_text()
        tab.press("Accept")
        tab.answer("Why may it stand? Every export shows this.", "Both are given.", "Accept")
        expect(tab(".bar .primary")).not_to_have_text(left)
    tab.press("Sign off")
    tab.answer("Your name", "A reader", "Sign off")
    expect(tab(".banner")).to_contain_text("A reader")
    with tab.page.expect_download() as download:
        tab(".bar select").select_option("md")
    assert "A reader" in Path(download.value.path()).read_text()


def test_files_are_shown_edited_compared_and_commented(tab, desk, uradori):
    Image.new("RGB", (400, 200), "teal").save("図.png")
    notebook = {
        "cells": [
            {"cell_type": "markdown", "source": "# Notes"},
            {"cell_type": "code", "source": ["1 + 1"], "outputs": [{"data": {"text/plain": ["2"]}}]},
        ]
    }
    files = {
        "r.md": "# Result\r\n\r\nIt costs $5 and $6, where $x^2$ is *small*.\r\n\r\n"
        "| a | b |\r\n|---|--:|\r\n| 1 | 2 |\r\n\r\n![Teal](図.png)\r\n".encode(),
        "a.py": b"x = 1\nprint(x)\n",
        "p.html": b"<h1>Title</h1><p>First</p><p>Second</p>",
        "n.ipynb": json.dumps(notebook).encode(),
        "t.csv": ROUTES,
        "d.pdf": REPORT,
        "図.png": Path("図.png").read_bytes(),
    }

    def show(name):
        tab.follow("Files")
        tab.follow(name)

    def comment(shown):
        tab.answer(None, "A remark", "Add")
        expect(tab(".comments")).to_contain_text(shown)

    tab.follow("Files")
    tab.look("files-empty")
    tab.give(".bar", **files)
    expect(tab("tbody tr")).to_have_count(7)
    tab.look("files")
    show("図.png")
    tab(".picture").click(position={"x": 100, "y": 100})
    comment("25%, 50%")
    show("p.html")
    tab.page.wait_for_timeout(300)
    tab.page.frame_locator("iframe").get_by_text("Second").click()
    comment("Second")
    tab.look("file-html")
    show("d.pdf")
    tab.press("Next page")
    tab.select(".words:has-text('Crews')")
    tab.press("Comment")
    comment(f"{tab.words('Page {0}', 2)} · “Crews waited ashore.”")
    tab.look("file-pdf")
    show("a.py")
    tab.select(".numbered span:last-child")
    tab.press("Comment")
    comment(tab.words("Line {0}", 2))
    show("n.ipynb")
    expect(tab(".cell .output")).to_have_text("2")
    show("t.csv")
    expect(tab(".grid th")).to_have_text(["Route", "Passengers"])

    show("r.md")
    expect(tab("math")).to_have_count(1)
    expect(tab(".prose img")).to_have_js_property("naturalWidth", 400)
    tab.look("file-markdown")
    tab("td").last.click()
    tab("td input").fill("3 | 4")
    tab("td input").press("Enter")
    expect(tab("td").last).to_have_text("3 | 4")
    assert Path("r.md").read_bytes() == files["r.md"].replace(b"| 2 |", b"| 3 \\| 4 |")
    tab.follow("Edit")
    tab.type("Text", "Mine")
    Path("r.md").write_text("Theirs")
    uradori("save", "r.md")
    tab.page.reload()
    tab.press("Save")
    expect(tab("dialog")).to_contain_text("+ Theirs")
    tab.look("conflict")
    tab.press("Save mine as the newest")
    expect(tab(".prose")).to_have_text("Mine")
    assert [desk.project.read(each.sha256) for each in desk.project.versions("r.md")][2:] == [b"Theirs", b"Mine"]
    tab.follow("Changes")
    expect(tab(".diff del")).to_have_text("- Theirs")
    tab.look("changes")
    tab(".bar select").select_option(index=3)
    tab.press("Restore")
    expect(tab(".bar option")).to_have_count(5)
    with tab.page.expect_download() as download:
        tab("a.button").click()
    assert Path(download.value.path()).read_bytes() == files["r.md"]
    tab(".menu summary").click()
    tab.press("Rename")
    tab.answer("Name", "報告.md", "Save")
    expect(tab("h1").first).to_have_text("報告.md")
    tab(".menu summary").click()
    tab.press("Delete")
    tab.page.wait_for_selector("dialog")
    tab.press("Delete")
    expect(tab("tbody tr")).to_have_count(6)


def test_projects_sessions_search_and_settings(tab, desk, uradori):
    desk.project.save_artifact("notes.md", "町の人口は減っている。".encode(), author="person")
    tab.press("New project")
    tab.answer("Name", "論文 A/B", "Create")
    tab.press("New session")
    tab.answer("Name", "second", "Create")
    expect(tab("h1")).to_have_text("second")
    tab.follow("Settings")
    tab.look("settings")
    tab.follow("Specialists")
    tab.press("Add a specialist")
    tab.type("Name", "sceptic")
    tab.look("specialist")
    tab.answer("Instructions", "Doubt.", "Save")
    for part, label, text in (
        ("Reviewer", "Added checks, one to a line", "State each n."),
        ("Memory", "Memory", "We use grams."),
    ):
        tab.follow(part)
        tab.type(label, text)
        with tab.page.expect_response(lambda got: got.request.method == "PUT"):
            tab.press("Save")
    tab.follow("Skills")
    tab.give(".page", **{"SKILL.md": b"---\nname: tables\ndescription: Layout\n---\nNo rules."})
    expect(tab("td").first).to_have_text("tables")
    kept = [
        uradori(*command, "--project", "論文 A/B").out for command in (["specialists", "list"], ["checks"], ["memory"])
    ]
    assert all(words in out for words, out in zip(("sceptic", "State each n.", "We use grams."), kept, strict=True))
    for part in ("Services", "Permissions", "Environments", "Storage"):
        tab.follow(part)
        tab.look(part.lower())
    tab.press("Verify the record")
    expect(tab(".page")).to_contain_text(tab.words("Nothing is damaged."))
    tab.press("Delete the project")
    tab.page.wait_for_selector("dialog")
    tab.press("Delete")
    expect(tab("#side select").first).to_have_text("default")
    tab("#side input").fill("人口")
    tab("#side input").press("Enter")
    expect(tab(".hits")).to_contain_text("町の人口")
    tab.look("search")
    tab.follow("notes.md")


@pytest.mark.parametrize("tab", ["en"], indirect=True)
def test_no_script_runs_and_nothing_loads_from_an_artifact_its_name_or_a_source(tab, desk, site, api):
    script = f"<script>top.document.title='taken'; fetch('{site.url}/script')</script>"
    picture = f"<img src='{site.url}/picture' onerror=\"top.document.title='taken'\">"
    files = {
        "a.html": f"{script}{picture}<meta http-equiv=refresh content='0;{site.url}/moved'>"
        f"<link rel=stylesheet href='{site.url}/s'>",
        "a.svg": f"<svg xmlns='http://www.w3.org/2000/svg'>{script}<image href='{site.url}/i'/></svg>",
        "a.md": f"{script}{picture}\n\n![x]({site.url}/remote) [x](javascript:alert(1)) "
        f"$\\href{{javascript:alert(1)}}{{\\text{{{picture}}}}}$ &#xE000;o0&#xE001;",
        "<img src=x onerror=alert(1)>.txt": script,
    }
    for name, text in files.items():
        version = desk.project.save_artifact(name, text.encode(), author="model")
        tab.follow("Files")
        tab.follow(name)
        assert tab("main [onerror], main script, main [href^=javascript], main mark").count() == 0
        alone = tab.page.context.new_page()
        if name.endswith((".html", ".svg")):
            alone.goto(str(api.base_url.join(api.get(f"versions/{version.id}").json()["url"])))
        tab.page.wait_for_timeout(150)
        assert "taken" not in (tab.page.title(), alone.title())
    assert site.asked == []
    tab.complaints.clear()  # Chromium reports each thing that it blocked
