"""A copy of site/ on a git branch, for Pages hosting."""

import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from pydantic import field_validator, model_validator

from reporter.config.base import Table
from reporter.publish import channel
from reporter.publish.channel import Channel, Job, Shown, Unavailable, shown_by
from reporter.publish.secrets import Variable, basic_authorization, safe_url

# This file holds the branch's name, so that a copy or a merge does not hand over another branch.
MARK = ".reporter-branch"
EDITION = re.compile(r"\d{4}-\d\d-\d\d")
# A long archive runs to hundreds of megabytes, and only the branch's names and a few small files
# are read. A server that cannot filter sends everything, which works as well.
SMALL_FILES_ONLY = "--filter=blob:limit=16k"
KEPT_VARIABLES = ("GIT_SSH", "GIT_SSL_CA", "GIT_ASKPASS", "GIT_EXEC_PATH", "GIT_CONFIG_GLOBAL")


class GitSettings(Table):
    remote: str
    branch: str = "gh-pages"
    token_env: Variable | None = None
    username: str = "x-access-token"

    @field_validator("remote")
    @classmethod
    def _check_remote(cls, remote: str) -> str:
        if re.match(r"https?://", remote, re.IGNORECASE):
            return safe_url(remote)
        # These would be an option, a remote helper, a password, or a protocol without encryption.
        if not remote or re.match(r"-|\w+::|ssh://[^/@]*:[^/@]*@|(?!ssh:|file:)[\w+]+://", remote):
            raise ValueError("Give an https or ssh address without a password, or a folder.")
        return remote

    @field_validator("branch")
    @classmethod
    def _check_branch(cls, branch: str) -> str:
        if not re.fullmatch(r"\w+([./-]\w+)*", branch):
            raise ValueError("Give a branch name, such as gh-pages.")
        return branch

    @model_validator(mode="after")
    def _token_needs_https(self) -> Self:
        if self.token_env and not self.remote.startswith(("https://", "http://")):
            raise ValueError("token_env works only with an https remote. Remove one of the two.")
        return self


class Git(Channel[GitSettings]):
    """Commits on top of the branch and never forces, so pushing twice changes nothing."""

    Settings = GitSettings

    def carries(self, event: str) -> bool:
        return event == "site"

    def targets(self) -> list[str]:
        return [f"{self.settings.remote} {self.settings.branch}"]

    def check(self) -> str:
        with self._repository() as git:
            parent, entries = self._fetch(git)
            self._refuse_if_editions_missing(entries)
            self._push(git, parent, entries, "--dry-run")
        return "The branch can be pushed to." if parent else "The branch will be created."

    def latest_shown(self) -> Shown | None:
        with self._repository() as git:
            commit, entries = self._fetch(git)
            return shown_by(git("cat-file", "blob", f"{commit}:latest.json")) if entries else None

    def send(self, job: Job) -> str:
        with self._repository() as git:
            parent, theirs = self._fetch(git)
            self._refuse_if_editions_missing(theirs)
            git("--work-tree", str(self.tracker.site), "add", "--all", "--force")
            # Other top-level files stay, such as the CNAME that a Pages host commits.
            entries = theirs | git.entries(git("write-tree"))
            entries[".nojekyll"] = git.blob("")
            entries[MARK] = git.blob(self.settings.branch)
            commit = parent if entries == theirs else self._push(git, parent, entries)
        return f"commit {commit[:12]}"

    def _fetch(self, git: "_Repository") -> tuple[str, dict[str, str]]:
        """The branch's last commit and top-level entries, if it is this tracker's to replace."""
        branch = self.settings.branch
        ref = f"refs/heads/{branch}"
        if ref not in git("ls-remote", "origin", ref).split():
            return "", {}
        git("fetch", "--quiet", "--depth=1", SMALL_FILES_ONLY, "--no-tags", "origin", ref)
        entries = git.entries("FETCH_HEAD")
        if entries.get(MARK) != git.blob(branch):
            raise Unavailable(
                f"reporter did not create the branch {branch}, and will not replace it. "
                "Name another branch, or delete that one."
            )
        return git("rev-parse", "FETCH_HEAD"), entries

    def _refuse_if_editions_missing(self, entries: dict[str, str]) -> None:
        for name in filter(EDITION.fullmatch, entries):
            if not (self.tracker.site / name).is_dir():
                raise Unavailable(
                    f"The branch {self.settings.branch} holds an edition, {name}, that this "
                    "tracker lacks. Restore the tracker's store, or name another branch."
                )

    def _push(self, git: "_Repository", parent: str, entries: dict[str, str], *flags: str) -> str:
        listing = "".join(f"{entry}\t{name}\0" for name, entry in entries.items())
        tree = git("mktree", "-z", "--missing", stdin=listing)
        latest = max(filter(EDITION.fullmatch, entries), default="the start")
        parents = ("-p", parent) if parent else ()
        commit = git("commit-tree", tree, *parents, "-m", f"Publish the site up to {latest}")
        ref = f"refs/heads/{self.settings.branch}"
        # A thin pack would be made against the old files, which were not fetched.
        git("push", "--quiet", "--no-thin", *flags, "origin", f"{commit}:{ref}")
        return commit

    @contextmanager
    def _repository(self) -> Iterator["_Repository"]:
        """A scratch repository, so that a crash leaves no lock or half-made commit behind."""
        remote = self.settings.remote
        config = {
            "remote.origin.url": remote if ":" in remote else str(Path(remote).expanduser()),
            "user.name": "reporter",
            "user.email": "reporter@localhost",
            # The user's own git settings must not alter the files.
            "core.autocrlf": "false",
            "core.attributesFile": os.devnull,
            "http.followRedirects": "false",
            "http.sslVerify": "true",
            # The scratch repository is thrown away, so nothing in it is worth compressing.
            "core.looseCompression": "0",
            "gc.auto": "0",
            "maintenance.auto": "false",
        }
        if remote.startswith("http://"):
            config["remote.origin.proxy"] = ""  # Loopback traffic stays on this machine.
        if self.settings.token_env:
            login = basic_authorization(self.settings.username, self.settings.token_env)
            config[f"http.{remote}.extraHeader"] = f"Authorization: {login}"
        with TemporaryDirectory(prefix="reporter-git-") as scratch:
            git = _Repository(scratch, self.tracker.folder, config)
            git("init", "--quiet", "--bare", "--template=")
            yield git


class _Repository:
    def __init__(self, path: str, folder: Path, config: dict[str, str]) -> None:
        self.folder = folder
        # Inside a git hook, the inherited variables would point at the user's own repository.
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("GIT_") or name.startswith(KEPT_VARIABLES)
        }
        # Settings go through the environment, where a process listing does not show the token.
        self.environment |= {"GIT_DIR": path, "GIT_TERMINAL_PROMPT": "0"}
        self.environment["GIT_CONFIG_COUNT"] = str(len(config))
        for index, (key, value) in enumerate(config.items()):
            self.environment |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}

    def __call__(self, *arguments: str, stdin: str = "") -> str:
        try:
            done = subprocess.run(
                ["git", *arguments],
                input=stdin,
                capture_output=True,
                encoding="utf-8",
                errors="surrogateescape",
                cwd=self.folder,
                env=self.environment,
                timeout=10 * channel.TIMEOUT,
                start_new_session=True,  # With no terminal, ssh cannot stop to ask.
            )
        except FileNotFoundError:
            raise Unavailable("git is not installed. Install it.") from None
        except subprocess.TimeoutExpired:
            raise Unavailable("The remote did not answer in time.") from None
        if done.returncode:
            raise Unavailable(f"git failed: {done.stderr.strip().rstrip('.')}.")
        return done.stdout.strip()

    def blob(self, text: str) -> str:
        """Store a file with this text, and return its entry for a tree."""
        return f"100644 blob {self('hash-object', '-w', '--stdin', stdin=text)}"

    def entries(self, tree: str) -> dict[str, str]:
        lines = (line.partition("\t") for line in self("ls-tree", "-z", tree).split("\0") if line)
        return {name: entry for entry, _, name in lines}
