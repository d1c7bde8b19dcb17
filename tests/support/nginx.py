"""A real nginx on a loopback port, with the configuration that the manual gives."""

import re
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.support.services import QUIET, eventually, running

MANUAL = Path(__file__).parents[2] / "docs" / "deployment.md"


@contextmanager
def nginx(program, folder, port, site_address, changes=None):
    """Yield the path of its certificate."""
    server = re.search(r"(?s)```nginx\n(.*?)```", MANUAL.read_text())[1]
    ours = {
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/ssl/": f"{folder}/",
        "http://127.0.0.1:8000": site_address,
    }
    for old, new in (ours | (changes or {})).items():
        assert old in server
        server = server.replace(old, new)
    request = "openssl req -x509 -newkey rsa:2048 -nodes -keyout news.key -out news.pem"
    names = "-subj /CN=news -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(f"{request} {names}".split(), cwd=folder, check=True, **QUIET)
    spools = "".join(
        f"{kind}_temp_path {folder}/{kind};"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}}\n"
        f"http {{ access_log off; {spools}\n{server}}}"
    )
    with running(program, "-e", folder / "nginx.log", "-c", folder / "nginx.conf"):
        eventually(lambda: socket.create_connection(("127.0.0.1", port)).close() is None, 10)
        yield folder / "news.pem"
