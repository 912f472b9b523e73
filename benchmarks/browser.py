"""The workbench on a large record."""

import shutil
import statistics
import subprocess
from pathlib import Path

import httpx2
import material
from timing import URADORI, medians, report, seconds

from uradori.record.project import Project
from uradori.review import messages

# From each key to the end of the next frame.
STEPS = """async () => {
  const times = [];
  for (let n = 0; n < 200; n++) {
    const began = performance.now();
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "j", bubbles: true }));
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    times.push(performance.now() - began);
  }
  return times;
}"""


def browser(given):
    from playwright.sync_api import sync_playwright

    with Project() as project:
        for number, fact in enumerate(material.facts(1000)):
            messages.add(project, messages.Message(role=("user", "assistant")[number % 2], text=f"{fact} " * 8))
        told, inputs = messages.for_provenance(messages.messages_of(project)), []
        for number in range(10_000):  # 2,000 artifacts in a chain, of five versions each
            last = project.save_artifact(
                f"f{number % 2000}.md", b"%d" % number, author="model", inputs=inputs, messages=told * (number == 9999)
            )
            inputs = [(last.name, last.sha256)]
    with subprocess.Popen([URADORI, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            url, token = address.split("/?token=")
            api = httpx2.Client(
                base_url=f"{url}/api", headers={"Authorization": f"Bearer {token}"}, timeout=600, trust_env=False
            )
            for name, path in (
                ("The list of files", "artifacts"),
                ("The conversation", "conversation"),
                ("A version", f"versions/{last.id}"),
                ("Provenance", f"versions/{last.id}/provenance"),
            ):
                [taken] = medians(lambda path=path: seconds(lambda: api.get(path).raise_for_status()), rounds=9)
                report(
                    f"{name}, among 10,000 versions and 1,000 messages",
                    f"{taken * 1000:.0f} ms",
                    "200 ms or less",
                    taken <= 0.2,
                )
            stated = material.write_pdfs(Path(), 1, 200)
            source = api.post(
                "sources", params={"name": "report.pdf"}, content=Path("report-0.pdf").read_bytes()
            ).json()
            checked = api.post("checks", json={"text": material.draft_of(stated, 1000), "sources": [source]}).json()
            with sync_playwright() as playwright:
                page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
                page.goto(f"{address}#/check/{checked['id']}")
                page.wait_for_selector("mark.current")
                times = page.evaluate(STEPS)
            middle, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
            report(
                f"A step among {len(checked['claims']):,} claims",
                f"{middle:.0f} ms; 95% within {slow:.0f} ms",
                "smooth: 50 ms or less",
                slow <= 50,
            )
        finally:
            server.terminate()
