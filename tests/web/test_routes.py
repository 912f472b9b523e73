import json
import os
import re
import shutil
import subprocess
import sys
import time
from http.client import HTTPConnection
from pathlib import Path

import httpx2
import pytest
from provider_server import ToolCall, serving
from talks import BIRDS, MEAN

from uradori.web.markup import with_cell


def test_serve_prints_its_address_and_every_route_needs_the_token(desk):
    with subprocess.Popen(
        [sys.executable, "-m", "uradori", "serve", "--port", "0"], stdout=subprocess.PIPE, text=True
    ) as served:
        try:
            url, token = re.fullmatch(
                r"(http://127\.0\.0\.1:\d+)/\?token=(\S{40,})\n", served.stdout.readline()
            ).groups()
            with httpx2.Client(base_url=url) as client:
                paths = client.get("/openapi.json").json()["paths"]
                assert len(paths) > 40 and all(path.startswith("/api/") for path in paths)
                assert [client.get(page).status_code for page in ("/", f"/?token={token}", "/")] == [401, 200, 200]
                for path, methods in paths.items():  # with the page's cookie, which opens nothing else
                    for method in methods:
                        assert (
                            client.request(method, path, headers={"Authorization": "Bearer wrong"}).status_code == 401
                        ), path
        finally:
            served.terminate()


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "example.org"}, 403),
        ({"Host": "localhost.example.org:80"}, 403),
        ({"Origin": "http://example.org"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:9999", "Origin": "http://localhost:9999"}, 200),
    ],
)
def test_only_its_own_page_may_ask_through_whatever_port(api, headers, status):
    assert api.post("sessions", headers=headers).status_code == status


def test_no_path_climbs_out_and_a_key_opens_one_thing(api, server, desk, tmp_path):
    (tmp_path / "secret.txt").write_text("The count is 612.")
    for path in ("/static/../server.py", "/static/%2e%2e/server.py", "/static//etc/passwd", "/static/../api/sessions"):
        connection = HTTPConnection(server.url.removeprefix("http://"))
        connection.request("GET", path)
        assert connection.getresponse().status == 404
    for name in ("../out.txt", "/tmp/out.txt", "a\\..\\..\\out.txt"):
        assert api.post("artifacts", params={"name": name, "to_workspace": True}, content=b"x").status_code == 400
    Path("link").symlink_to(tmp_path)
    api.post("artifacts", params={"name": "link/out.txt", "to_workspace": True}, content=b"x")
    assert not (tmp_path / "out.txt").exists()
    for url in (str(tmp_path / "secret.txt"), f"https://a.example/x={tmp_path}/secret.txt"):
        assert api.post("checks", json={"text": "The count is 612.", "sources": [{"url": url}]}).status_code == 400
    one, other = (
        api.post("artifacts", params={"name": 'a"; 図.txt'}, content=data).json() for data in (b"one", b"other")
    )
    url = server.url + api.get(f"versions/{one['id']}").json()["url"]
    got = httpx2.get(url)
    assert (got.content, got.headers["content-disposition"]) == (
        b"one",
        "attachment; filename*=UTF-8''a%22%3B%20%E5%9B%B3.txt",
    )
    assert httpx2.get(url.replace(one["sha256"], other["sha256"])).status_code == 401


def test_a_file_that_says_verified_is_not_shown_as_a_check_and_an_edit_makes_no_source(api, desk):
    forged = api.post(
        "artifacts", params={"name": "a.md.check.json"}, content=json.dumps({"claims": [{"status": "verified"}]})
    ).json()
    assert api.get(f"marked/{forged['id']}").status_code == 400
    typed = desk.project.save_artifact("n.md", b"The colony has 612 nests.", author="model")
    api.post(f"versions/{typed.id}/edits", json={"text": "The colony has 612 nests. Indeed."})
    source = api.post("sources", params={"name": "n.md"}, content=b"The colony has 612 nests. Indeed.").json()
    assert (
        api.post("checks", json={"text": "The colony has 612 nests.", "sources": [source]}).json()["claims"][0][
            "status"
        ]
        == "unverified"
    )


def test_settings_outlast_the_server_and_keys_are_neither_kept_nor_shown(api, desk, uradori):
    api.patch("settings/variables", json={"URADORI_MODEL": "ollama:tiny", "BRAVE_API_KEY": "a-secret-key"})
    assert "a-secret-key" not in api.get("settings").text + (desk.project.folder / "settings.json").read_text()
    assert api.patch("settings/variables", json={"PATH": "/"}).status_code == 400
    del os.environ["URADORI_MODEL"]
    uradori("memory")
    assert os.environ["URADORI_MODEL"] == "ollama:tiny"


@pytest.mark.parametrize(
    ("row", "column", "changed"),
    [
        ("| 1 | 2 |", 0, "| x | 2 |"),
        ("1 | 2", 0, "x | 2"),
        ("| a\\|b | 2 |", 1, "| a\\|b | x |"),
        ("> | 1 | 2 |", 1, "> | 1 | x |"),
        ("| 1 |", 1, "| 1 | x |"),
    ],
)
def test_editing_a_cell_changes_that_cell_alone(row, column, changed):
    assert with_cell(f"a\r\n{row}\r\nz", 1, column, "x") == f"a\r\n{changed}\r\nz"


def test_a_session_without_a_folder_computes_on_an_upload_and_gets_it_back_after_a_sweep(api, desk, needs):
    needs("bwrap")
    own = {"session": "new"}
    api.post("artifacts", params=own | {"name": "birds.csv", "to_workspace": True}, content=BIRDS)
    with serving(*[ToolCall(json.dumps({"code": MEAN}), "run"), "The mean body mass is 4,562 g."] * 2) as provider:
        api.patch(
            "settings/variables",
            json={"URADORI_MODEL": "openai:x", "URADORI_REVIEW_MODEL": "none", "OPENAI_BASE_URL": f"{provider.url}/v1"},
        )
        for _ in range(2):
            api.post("conversation/messages", params=own, json={"text": "Mean?"})
            while api.get("conversation/live", params=own).json()["working"]:
                time.sleep(0.1)
            api.post("conversation/end", params=own)
            shutil.rmtree(desk.project.folder / "workspaces")
    said = api.get("conversation", params=own).json()
    assert (said["findings"], [each["cell"]["status"] for each in said["messages"] if each["role"] == "tool"]) == (
        [],
        ["ok"] * 2,
    )
    assert (
        api.post("checks", params=own, json={"message": said["messages"][-1]["id"]}).json()["claims"][0]["status"]
        == "verified"
    )


def test_a_bundle_goes_out_and_comes_in_and_its_check_is_shown_as_the_senders(api):
    source = api.post("sources", params={"name": "s.txt"}, content=b"Fog cancelled 37 crossings. Crews rested.").json()
    checked = api.post("checks", json={"text": "Fog cancelled 37 crossings.", "sources": [source]}).json()
    bundle = api.get("bundle").content
    api.delete("projects", params={"project": "default", "yes": True})
    for trust, reason in ((False, "imported"), (True, "exact")):
        api.post("bundle", params={"trust": trust}, content=bundle)
        assert api.get(f"marked/{checked['id']}").json()["claims"][0]["reason"] == reason
