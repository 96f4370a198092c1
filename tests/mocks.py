"""A mirror of the model hub and a SOCKS proxy, both on loopback."""

import hashlib
import json
import select
import socket
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from socketserver import StreamRequestHandler, ThreadingTCPServer

from tests.support import QuietHandler

COMMIT = "c0ffee" + "0" * 34


class Mirror(QuietHandler):
    """Serves its folder as the model acme/tiny, and each file under its own name too."""

    delay, stalled, asked = 0.0, None, None

    @classmethod
    def that(cls, **behaviour):
        return type("Mirror", (cls,), {"asked": [], **behaviour})

    def do_HEAD(self):
        self.do_GET()

    def do_GET(self):
        if not self.asked:
            time.sleep(self.delay)
        self.asked.append(self.path)
        files = {file.name: file.read_bytes() for file in Path(self.directory).glob("*.*")}
        name = self.path.rpartition("/")[2]
        if self.path.startswith("/api/models/acme/tiny"):
            listed = [{"rfilename": name, "size": len(files[name])} for name in files]
            content = json.dumps({"id": "acme/tiny", "sha": COMMIT, "siblings": listed}).encode()
        elif (content := files.get(name)) is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("ETag", f'"{hashlib.sha256(content).hexdigest()}"')
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()
        if self.command == "GET":
            if self.stalled and name.endswith(".safetensors"):
                self.stalled.wait(60)
                return
            self.wfile.write(content)


@contextmanager
def socks_proxy(target):
    """Yields its address and the hosts that were asked for. Every connection goes to `target`."""
    hosts = []

    class Relay(StreamRequestHandler):
        rbufsize = 0

        def handle(self):
            read = self.rfile.read
            read(read(2)[1])
            self.wfile.write(b"\5\0")
            is_name = read(4)[3] == 3
            hosts.append(read(read(1)[0]).decode() if is_name else socket.inet_ntoa(read(4)))
            read(2)
            self.wfile.write(b"\5\0\0\1" + bytes(6))
            port = int(target.rpartition(":")[2])
            with socket.create_connection(("127.0.0.1", port)) as far, suppress(OSError):
                other = {far: self.request, self.request: far}
                while data := (ready := select.select(list(other), [], [])[0][0]).recv(2**16):
                    other[ready].sendall(data)

    with ThreadingTCPServer(("127.0.0.1", 0), Relay) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_address[1]}", hosts
        finally:
            server.shutdown()
