import gzip
import mimetypes
import re
import socket
import sys

import pytest

from separatrix import InputError
from separatrix.app import create_app
from separatrix.components.server import serving
from separatrix.core.reading.choices import Limits


@pytest.fixture
def client_of(make_queue):
    return lambda **settings: create_app(make_queue(**settings)).server.test_client()


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8050"}, 200),
        ({"Host": "[::1]:8050"}, 200),
        ({"Host": "class.example", "Origin": "https://class.example"}, 200),
        ({"Host": "127.0.0.1:8050", "Origin": "https://class.example"}, 200),
        ({"Host": "127.0.0.1:8050", "Origin": "http://127.0.0.1:8050"}, 200),
        ({"Host": "other.example"}, 400),
        ({"Host": "localhost.other.example"}, 400),
        ({"Host": "127.0.0.1:8050", "Origin": "http://other.example"}, 403),
        ({"Host": "127.0.0.1:8050", "Origin": "http://127.0.0.1:9999"}, 403),
        ({"Host": "127.0.0.1:8050", "Origin": "null"}, 403),
    ],
)
@pytest.mark.slow
def test_foreign_hosts_and_origins_are_refused(client_of, headers, status):
    assert client_of(allow_host=("class.example",)).get("/health", headers=headers).status_code == status


def test_an_upload_past_the_limit_is_refused_with_the_limit(client_of):
    client = client_of(limits=Limits(max_bytes=1_000_000))
    assert client.post("/upload?name=a.csv", data=b"x" * 1_000_000).status_code == 201
    refused = client.post("/upload?name=a.csv", data=b"x" * 1_000_001)
    assert refused.status_code == 413
    assert "limit of 1 MB" in refused.json["error"]


def test_the_manual_is_served_with_its_anchors_and_nothing_else_is(client_of):
    client = client_of()
    assert 'id="sampled"' in client.get("/docs/measures.md").text
    assert client.get("/docs/absent.md").status_code == 404
    assert client.get("/docs/..%2fapp.py").text.count("create_app") == 0


@pytest.mark.parametrize("body", [{}, {"output": "nothing.data"}, [], {"output": 3, "inputs": 4}])
def test_a_malformed_request_shows_no_traceback_or_path(client_of, body):
    response = client_of().post("/_dash-update-component", json=body)
    assert response.status_code >= 400
    assert "Traceback" not in response.text
    assert ".py" not in response.text


def test_a_taken_default_port_gives_way_but_a_chosen_one_is_an_error(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        monkeypatch.setattr(serving, "DEFAULT_PORT", port)
        with serving.listen("127.0.0.1", None) as listener:
            assert listener.getsockname()[1] != port
        with pytest.raises(InputError, match=f"port {port}"):
            serving.listen("127.0.0.1", port)


def test_wrong_types_in_the_windows_registry_do_not_reach_the_browser(client_of):
    right = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}
    for suffix in right:
        mimetypes.add_type("text/plain", f".{suffix}")
    client = client_of()
    files = dict(re.findall(r'(?:src|href)="([^"?]+\.(js|css|svg))[?"]', client.get("/").text))
    assert set(files.values()) == set(right)
    assert {path: client.head(path).mimetype for path in files} == {
        path: right[files[path]] for path in files
    }


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit")
@pytest.mark.parametrize(("hard", "raised", "fitting"), [(10**6, [8192], (70, 900)), (256, [], (21, 153))])
def test_a_limit_of_256_open_files_is_raised_or_else_kept_to(monkeypatch, hard, raised, fitting):
    asked = []
    monkeypatch.setattr("resource.getrlimit", lambda _: (256, hard))
    monkeypatch.setattr("resource.setrlimit", lambda _, limits: asked.append(limits[0]))
    assert (serving._within_open_files(70), asked) == (fitting, raised)


def test_scripts_are_compressed_and_the_large_ones_are_named_but_not_loaded(client_of):
    client = client_of(prefix="/tool/")
    page = client.get("/tool/").text
    loaded = re.findall(r'<script src="([^"]+)"', page)
    assert not [script for script in loaded if re.search("grid|plotly|polyfill|dash_table", script)]
    [ours] = [script for script in loaded if "_dash" not in script]
    for script in (loaded[0], ours, *re.findall(r'data-(?:plotly|grid)="([^"]+)"', page)):
        packed = client.get(script, headers={"Accept-Encoding": "gzip"})
        assert gzip.decompress(packed.data) == client.get(script).data
        assert packed.mimetype.endswith("javascript")
