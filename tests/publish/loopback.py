"""HTTP and SMTP servers on loopback that can misbehave, and a git remote."""

import asyncio
import email
import email.policy
import json
import socket
import subprocess
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

PASSWORD = "c0ffee:5ec4e75ec4e75ec4e75ec4e7"  # also a well-formed key for Ghost
VARIABLE = "TEST_SECRET"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def refuse_connections():
    """A port that refuses every connection, and is held so that nothing else can listen there."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def parse_message(data):
    return email.message_from_bytes(data, policy=email.policy.default)


@dataclass
class Request:
    method: str
    target: str
    headers: object
    body: bytes

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query))

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def form(self):
        head = f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode()
        parts = parse_message(head + self.body).iter_parts()
        return {part.get_param("name", header="Content-Disposition"): part for part in parts}


class WebService:
    """Answers with `answer(request)`: a status, a body and perhaps headers.

    A request's X-Fault header makes it misbehave: "429" refuses, "500" does the work and then
    reports failure, "silent" does the work and never answers, and "late" does it only on `settle`.
    """

    def __init__(self, tls=None):
        self.requests = []
        self.forced = None  # an answer to give to everything
        self.release, self.arrived, self.finished = (threading.Event() for _ in range(3))
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self.server.service = self
        if tls:
            self.server.socket = tls.wrap_socket(self.server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.server.shutdown()
        self.server.server_close()

    def pass_time(self):
        """Forget whatever the service forgets within hours."""

    def settle(self):
        """Let the request that was made to misbehave run its course."""
        self.release.set()
        assert self.finished.wait(60)
        for event in (self.release, self.arrived, self.finished):
            event.clear()

    def respond(self, request):
        self.requests.append(request)
        fault = request.headers["X-Fault"]
        if not fault:
            return self.forced or self.answer(request)
        if fault in ("500", "silent"):
            self.answer(request)
        self.arrived.set()
        if fault in ("silent", "late"):
            self.release.wait(60)
        if fault == "late":
            self.answer(request)
        self.finished.set()
        return (429, {}, {"Retry-After": "120"}) if fault == "429" else (500, {"error": "Oops"})


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        request = Request(self.command, self.path, self.headers, body)
        status, answer, *headers = self.server.service.respond(request)
        data = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        with suppress(ConnectionError):  # the client gave up, or was killed
            self.send_response(status)
            for name, value in {"Content-Length": len(data), **dict(*headers)}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

    do_POST = do_PUT = do_GET

    def log_message(self, *arguments):
        pass


class Host(WebService):
    """Serves a folder, as a Pages host does."""

    def __init__(self, root):
        super().__init__()
        self.root = root

    def answer(self, request):
        file = self.root / request.path.lstrip("/")
        file = file / "index.html" if file.is_dir() else file
        return (200, file.read_bytes()) if file.is_file() else (404, b"")


class Mail:
    """A real SMTP server. `replies[command, address]` replaces an answer; "cut" hangs up."""

    can_tell = False  # whether reporter can find out what went out
    keeps_revisions = True
    silent = False

    def __init__(self, **options):
        self.received = []
        self.replies = {}
        self.logins = []
        self.connections = set()
        self.controller = Controller(
            self,
            hostname="127.0.0.1",
            port=free_port(),
            server_hostname="localhost",
            authenticator=self._authenticate,
            **options,
        )
        self.controller.start()
        self.table = {
            "kind": "email",
            "host": "127.0.0.1",
            "port": self.controller.port,
            "security": "none",
            "from": "Polls <polls@example.org>",
            "to": ["ann@example.org"],
        }

    def close(self):
        self.controller.stop()

    def pass_time(self):
        """Wait until the server has dealt with all that a killed client had written."""
        for _ in range(3):
            asyncio.run_coroutine_threadsafe(asyncio.sleep(0.001), self.controller.loop).result()

    def messages(self, desk):
        return [parse_message(data) for _, data in self.received if desk.name.encode() in data]

    def posts(self, desk):
        return [message["Subject"] for message in self.messages(desk)]

    def recipients(self):
        return [address for addresses, _ in self.received for address in addresses]

    def _authenticate(self, server, session, envelope, mechanism, login):
        self.logins.append(login.login.decode())
        return AuthResult(success=login.password.decode() == PASSWORD, handled=False)

    async def _reply(self, server, command, address, accept):
        reply = self.replies.get((command, address), "250 OK")
        if reply[0] not in "45":
            accept()
        if reply == "cut":
            server.transport.abort()
        if reply == "silent":
            self.silent = True
            await asyncio.sleep(60)
        return reply

    async def handle_MAIL(self, server, session, envelope, address, options):
        self.connections.add(session.peer)
        return await self._reply(
            server, "MAIL", address, lambda: setattr(envelope, "mail_from", address)
        )

    async def handle_RCPT(self, server, session, envelope, address, options):
        return await self._reply(server, "RCPT", address, lambda: envelope.rcpt_tos.append(address))

    async def handle_DATA(self, server, session, envelope):
        kept = (envelope.rcpt_tos, envelope.content)
        return await self._reply(server, "DATA", kept[0][0], lambda: self.received.append(kept))

    async def handle_QUIT(self, server, session, envelope):
        return await self._reply(server, "QUIT", "", lambda: None)


class Remote:
    """A bare git repository."""

    can_tell = True
    keeps_revisions = True

    def __init__(self, path):
        self.path = path
        subprocess.run(["git", "init", "--quiet", "--bare", "--template=", path], check=True)
        self.table = {"kind": "git", "remote": str(path)}
        self.git("config", "uploadpack.allowFilter", "true")  # as the large hosts do

    def git(self, *arguments):
        done = subprocess.run(["git", "-C", self.path, *arguments], capture_output=True, text=True)
        return done.stdout.strip()

    def pass_time(self):
        pass

    def posts(self, desk):
        commits = self.git("rev-list", "--reverse", desk.tables[0].get("branch", "gh-pages"))
        return [self.git("show", f"{commit}:index.html") for commit in commits.split()]
