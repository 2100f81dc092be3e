import json
import re
import signal
import socket
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest

from grazer import GrazerError
from grazer.web import serve


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_serve_prints_its_loopback_address_and_ends_on_ctrl_c(lights):
    line = [sys.executable, "-m", "grazer", "serve", lights.path, "--port", "0"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/", server.stderr.readline())[0]
            with build_opener(ProxyHandler({})).open(url + "api/table") as response:
                assert json.load(response)["paging"]["total"] == 10
        finally:
            server.send_signal(signal.SIGINT)
        assert server.stderr.read() == ""
    assert server.returncode == 0


def test_a_port_in_use_is_explained(lights):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(GrazerError, match="another --port"):
        serve(lights.path, port=taken.getsockname()[1])


def test_a_folder_that_is_no_knowledge_base_is_refused_at_once(tmp_path):
    with pytest.raises(GrazerError, match="not a knowledge base"):
        serve(tmp_path, port=0)
