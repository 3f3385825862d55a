"""WordPress, Ghost and a Bluesky PDS, started on loopback from what install.sh installed.

Each stands behind a proxy that can be made to misbehave, and makes no outside request.
"""

import getpass
import json
import os
import secrets
import shutil
import subprocess
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import requests

from tests.publish.loopback import VARIABLE, WebService, free_port, refuse_connections

HERE = Path(__file__).parent


class Real(WebService):
    can_tell = True
    keeps_revisions = False

    def __init__(self, installed, folder):
        super().__init__()
        self.installed, self.folder = installed, folder
        self.port = free_port()
        self.origin = f"http://127.0.0.1:{self.port}"
        self.processes = ExitStack()
        self.table = {"kind": type(self).__name__.lower(), "url": self.url} | self.settings
        try:
            self.password = self.start()
        except BaseException:
            self.close()
            raise

    def close(self):
        self.processes.close()
        super().close()

    def spawn(self, *command, ready, **options):
        log = self.folder / f"{Path(command[0]).name}.log"
        with log.open("w") as output:
            process = subprocess.Popen(command, stdout=output, stderr=output, **options)
        self.processes.enter_context(process)
        self.processes.callback(process.terminate)
        deadline = time.monotonic() + 300
        while process.poll() is None and time.monotonic() < deadline:
            with suppress(requests.ConnectionError):
                if ready():
                    return
            time.sleep(0.3)
        raise AssertionError(f"{command[0]} did not start:\n{log.read_text()}")

    def answer(self, request):
        headers = {name: value for name, value in request.headers.items() if name != "Host"}
        answer = requests.request(
            request.method,
            self.origin + request.target,
            headers=headers,
            data=request.body,
            allow_redirects=False,
        )
        # So that an address given by the server does not lead round the proxy.
        body = answer.content.replace(f"http://localhost:{self.port}".encode(), self.url.encode())
        return answer.status_code, body, {"Content-Type": answer.headers.get("Content-Type", "")}


class WordPress(Real):
    settings = {"username": "desk", "password_env": VARIABLE}

    def start(self):
        root, data, socket = self.folder / "blog", self.folder / "data", self.folder / "socket"
        source = self.installed / "wordpress/usr/share/wordpress"
        # Debian links some scripts to other packages; the API needs none of them.
        shutil.copytree(source, root, ignore=lambda at, names: _dangling(Path(at), names))
        database = ("--no-defaults", f"--datadir={data}", f"--user={getpass.getuser()}")
        subprocess.run(["mariadb-install-db", *database], check=True, capture_output=True)
        (self.folder / "init.sql").write_text("CREATE DATABASE blog;")
        self.spawn(
            "/usr/sbin/mariadbd",
            *database,
            "--skip-networking",
            "--skip-grant-tables",
            f"--socket={socket}",
            f"--init-file={self.folder / 'init.sql'}",
            ready=(data / "blog").exists,
        )
        constants = {
            "DB_NAME": "blog",
            "DB_USER": "blog",
            "DB_PASSWORD": "",
            "DB_HOST": f"localhost:{socket}",
            "DB_CHARSET": "utf8mb4",
            "WP_HOME": self.origin,
            "WP_SITEURL": self.origin,
            "WP_ENVIRONMENT_TYPE": "local",  # allows application passwords without TLS
            "WP_HTTP_BLOCK_EXTERNAL": True,
            "DISABLE_WP_CRON": True,
            "AUTOMATIC_UPDATER_DISABLED": True,
        }
        lines = [f"define('{name}', {json.dumps(value)});" for name, value in constants.items()]
        lines += ["$table_prefix = 'wp_';", "require_once ABSPATH . 'wp-settings.php';"]
        (root / "wp-config.php").write_text("\n".join(["<?php", *lines]))
        password = subprocess.check_output(["php", HERE / "wordpress.php", root], text=True)
        self.spawn(
            *("php", "-d", "opcache.enable_cli=1", "-S", f"127.0.0.1:{self.port}", "-t", root),
            ready=lambda: requests.get(self.origin).ok,
        )
        return password

    def call(self, method, route, body=None, **query):
        query["rest_route"] = f"/wp/v2/{route}"
        login = ("desk", self.password)
        answer = requests.request(method, self.origin, params=query, json=body, auth=login)
        answer.raise_for_status()
        return answer.json()

    def posts(self, desk):
        return [post["content"]["rendered"] for post in self.call("GET", "posts", search=desk.name)]

    def write(self, slug, text):
        self.call("POST", "posts", {"slug": slug, "content": text, "status": "publish"})

    def take_down(self, id):
        self.call("POST", f"posts/{id}", {"status": "draft"})

    def delete(self, id):
        self.call("DELETE", f"posts/{id}")


class Ghost(Real):
    settings = {"key_env": VARIABLE}

    def start(self):
        program = self.installed / "ghost"
        shutil.copytree(program / "content", self.folder / "content")
        no_mail = self.processes.enter_context(refuse_connections())
        config = {
            "url": self.origin,
            "server": {"host": "127.0.0.1", "port": self.port},
            "paths": {"contentPath": str(self.folder / "content")},
            "database": {
                "client": "better-sqlite3",
                "connection": {"filename": str(self.folder / "ghost.db")},
            },
            "privacy": {"useTinfoil": True},
            "security": {"staffDeviceVerification": False},
            "machinePayments": {"x402": {"enabled": False}},
            "sendWelcomeEmail": False,
            "mail": {"transport": "SMTP", "options": {"host": "127.0.0.1", "port": no_mail}},
            "logging": {"transports": ["stdout"], "level": "warn"},
        }
        (program / "config.offline.json").write_text(json.dumps(config))
        self.admin = requests.Session()
        self.admin.headers["Origin"] = self.origin
        self.spawn(
            *(self.installed / "node/bin/node", "index.js"),
            cwd=program,
            env=os.environ | {"NODE_ENV": "offline"},  # an unknown name turns off update checks
            ready=lambda: requests.get(f"{self.origin}/ghost/api/admin/site/").ok,
        )
        email, password = "owner@example.org", secrets.token_hex(12)
        owner = {"name": "The Desk", "email": email, "password": password, "blogTitle": "Test blog"}
        self.call("POST", "authentication/setup/", {"setup": [owner]})
        self.call("POST", "session/", {"username": email, "password": password})
        body = {"integrations": [{"name": "reporter"}]}
        [made] = self.call("POST", "integrations/", body, include="api_keys").json()["integrations"]
        return next(key["secret"] for key in made["api_keys"] if key["type"] == "admin")

    def call(self, method, route, body=None, **query):
        url = f"{self.origin}/ghost/api/admin/{route}"
        answer = self.admin.request(method, url, params=query, json=body)
        assert answer.ok, answer.text
        return answer

    def posts(self, desk):
        wanted = f"status:published+slug:~'{desk.name}'"
        found = self.call("GET", "posts/", filter=wanted, formats="html").json()["posts"]
        return [post["html"] for post in found]

    def write(self, slug, text):
        post = {"title": text, "slug": slug, "html": text, "status": "published"}
        self.call("POST", "posts/", {"posts": [post]}, source="html")

    def take_down(self, id):
        [post] = self.call("GET", f"posts/{id}/").json()["posts"]
        change = {"status": "draft", "updated_at": post["updated_at"]}
        self.call("PUT", f"posts/{id}/", {"posts": [change]})

    def delete(self, id):
        self.call("DELETE", f"posts/{id}/")


class Bluesky(Real):
    settings = {"handle": "desk.test", "password_env": VARIABLE}

    def start(self):
        settings = {
            "HOSTNAME": "localhost",
            "PORT": self.port,
            "DEV_MODE": "true",
            "DID_PLC_URL": f"http://127.0.0.1:{free_port()}",  # by default, the public directory
            "DATA_DIRECTORY": self.folder,
            "BLOBSTORE_DISK_LOCATION": self.folder / "blobs",
            "JWT_SECRET": secrets.token_hex(),
            "ADMIN_PASSWORD": secrets.token_hex(),
            "PLC_ROTATION_KEY_K256_PRIVATE_KEY_HEX": secrets.token_hex(32),
            "INVITE_REQUIRED": "false",
            "SERVICE_HANDLE_DOMAINS": ".test",
            "ENABLE_DID_DOC_WITH_SESSION": "true",
            "RATE_LIMITS_ENABLED": "false",  # the trials log in hundreds of times
        }
        self.spawn(
            self.installed / "node/bin/node",
            shutil.copy(HERE / "pds.mjs", self.installed / "pds"),
            env=os.environ | {f"PDS_{name}": str(value) for name, value in settings.items()},
            ready=lambda: requests.get(f"{self.origin}/xrpc/_health").ok,
        )
        account = {"handle": "desk.test", "email": "desk@example.org"}
        made = self.call("server.createAccount", json=account | {"password": secrets.token_hex()})
        self.did = made["did"]
        bearer = {"Authorization": f"Bearer {made['accessJwt']}"}
        return self.call("server.createAppPassword", json={"name": "r"}, headers=bearer)["password"]

    def call(self, verb, **options):
        method = "POST" if "json" in options else "GET"
        answer = requests.request(method, f"{self.origin}/xrpc/com.atproto.{verb}", **options)
        assert answer.ok, answer.text
        return answer.json()

    def records(self, desk):
        query = {"repo": self.did, "collection": "app.bsky.feed.post", "limit": 100}
        found = self.call("repo.listRecords", params=query)["records"]
        return [each["value"] for each in found if desk.name in each["value"]["text"]]

    def posts(self, desk):
        return [record["text"] for record in self.records(desk)]


def _dangling(folder, names):
    return [name for name in names if not (folder / name).exists()]
