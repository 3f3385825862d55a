import shutil
import ssl
from contextlib import ExitStack, closing

import pytest
import trustme

from tests.publish import standins
from tests.publish.desk import Desk
from tests.publish.loopback import PASSWORD, VARIABLE, Host, Mail, Remote, refuse_connections


@pytest.fixture(autouse=True)
def password(monkeypatch):
    monkeypatch.setenv(VARIABLE, PASSWORD)


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def start(stack, tmp_path, monkeypatch):
    """Starts a server for a kind of channel."""

    def start(kind, **options):
        if kind == "git":
            if not shutil.which("git"):
                pytest.skip("git is not installed")
            return Remote(tmp_path / "remote.git")
        server = {
            "email": Mail,
            "wordpress": standins.WordPress,
            "ghost": standins.Ghost,
            "mastodon": standins.Mastodon,
            "bluesky": standins.Bluesky,
            "notices": standins.Webhook,
        }[kind](**options)
        if kind == "notices":
            monkeypatch.setenv("TEST_WEBHOOK", server.address)
        return stack.enter_context(closing(server))

    return start


@pytest.fixture
def refusing_port(stack):
    return stack.enter_context(refuse_connections())


@pytest.fixture
def host(stack, tmp_path):
    return stack.enter_context(closing(Host(tmp_path)))


@pytest.fixture
def new_desk(stack, tmp_path, host, unsynced):
    def new_desk(*tables, **changes):
        desk = Desk(tmp_path, *tables, url=host.url, **changes)
        stack.callback(desk.db.close)
        return desk

    return new_desk


@pytest.fixture
def tls(tmp_path):
    """A server's TLS context, and the file of the authority that vouches for it."""
    authority = trustme.CA()
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    return context, str(tmp_path / "authority.pem")
