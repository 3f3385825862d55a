import base64
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.publish.desk import FEBRUARY, JANUARY
from tests.publish.loopback import PASSWORD, VARIABLE


@pytest.fixture
def remote(start):
    return start("git")


@pytest.fixture
def desk(new_desk, remote):
    desk = new_desk(remote.table)
    desk.publish()
    return desk


def commit_by_hand(remote, branch, name, tmp_path):
    (tmp_path / name).write_text("by hand")
    parent = remote.git("for-each-ref", "--format=%(objectname)", f"refs/heads/{branch}")
    remote.git("read-tree", parent or "--empty")
    remote.git("--work-tree", tmp_path, "add", tmp_path / name)
    author = ("-c", "user.name=Owner", "-c", "user.email=owner@example.org")
    parents = ("-p", parent) if parent else ()
    commit = remote.git(*author, "commit-tree", remote.git("write-tree"), *parents, "-m", "Add")
    remote.git("update-ref", f"refs/heads/{branch}", commit)
    return commit


def files(remote):
    return set(remote.git("ls-tree", "-r", "--name-only", "gh-pages").split())


def test_the_branch_follows_the_site_even_without_an_announcement(desk, remote):
    assert desk.check() == (True, "The branch will be created.")
    assert remote.git("branch") == ""
    assert len(desk.run().sent) == 1
    assert desk.run().sent == []
    desk.publish(FEBRUARY, news=False)
    desk.run()
    assert {".nojekyll", f"{JANUARY}/index.html", f"{FEBRUARY}/index.html"} < files(remote)
    assert remote.posts(desk) == [desk.headline(JANUARY), desk.headline(FEBRUARY)]


def test_a_site_that_was_only_copied_makes_no_commit(desk, remote):
    desk.run()
    (desk.folder / "site/index.html").touch()
    desk.run()
    assert len(remote.posts(desk)) == 1


def test_a_branch_made_by_someone_else_is_never_replaced(desk, remote, tmp_path):
    theirs = commit_by_hand(remote, "gh-pages", "index.html", tmp_path)
    assert "did not create the branch gh-pages" in desk.run().faults[0]
    assert not desk.check()[0]
    assert remote.git("rev-parse", "gh-pages") == theirs


def test_nor_is_a_copy_of_reporters_own(desk, remote):
    desk.run()
    remote.git("branch", "main", "gh-pages")
    remote.table["branch"] = "main"
    assert "did not create the branch main" in desk.run().faults[0]


def test_the_hosts_cname_survives(desk, remote, tmp_path):
    desk.run()
    commit_by_hand(remote, "gh-pages", "CNAME", tmp_path)
    desk.publish(FEBRUARY)
    assert desk.run().faults == []
    assert {"CNAME", f"{FEBRUARY}/index.html"} < files(remote)


@pytest.mark.parametrize("filters", ["true", "false"])
def test_large_files_are_fetched_only_from_a_server_that_cannot_filter(
    desk, remote, tmp_path, monkeypatch, filters
):
    remote.git("config", "uploadpack.allowFilter", filters)
    large = random.Random(1).randbytes(100_000)
    for name in ("card.png", "mine.png", f"{JANUARY}/report.pdf"):
        (desk.folder / "site" / name).write_bytes(name.encode() + large)
    desk.run()
    (desk.folder / "site/card.png").write_bytes(large)
    (desk.folder / "site/mine.png").unlink()
    desk.publish(FEBRUARY)
    run, fetched = subprocess.run, []

    def measure(command, **options):
        done = run(command, **options)
        packs = Path(options["env"]["GIT_DIR"]).glob("objects/pack/*.pack")
        fetched.append(sum(pack.stat().st_size for pack in packs))
        return done

    with monkeypatch.context() as patch:
        patch.setattr(subprocess, "run", measure)
        assert desk.run().faults == []
    assert (max(fetched) < len(large)) == (filters == "true")
    assert {"mine.png", f"{JANUARY}/report.pdf", f"{FEBRUARY}/index.html"} < files(remote)
    assert remote.git("cat-file", "-s", "gh-pages:card.png") == str(len(large))
    assert remote.git("fsck") == ""


def test_a_tracker_that_lost_its_store_does_not_wipe_the_archive(desk, remote, new_desk):
    desk.run()
    forgetful = new_desk(remote.table)
    forgetful.publish(FEBRUARY)
    assert f"holds an edition, {JANUARY}" in forgetful.run().faults[0]
    assert len(remote.posts(desk)) == 1


def test_the_branch_tells_its_newest_edition(desk, remote, new_desk):
    [elsewhere] = new_desk(remote.table).channels
    assert elsewhere.latest_shown() is None
    (desk.folder / "site/latest.json").write_text('{"date": "2026-01-01", "revision": 2}')
    desk.run()
    assert elsewhere.latest_shown() == (JANUARY, 2)


def test_the_users_git_settings_do_not_alter_the_files(desk, remote, tmp_path, monkeypatch):
    (desk.folder / "site/polls.csv").write_bytes(b"a\r\nb\r\n")
    (tmp_path / "ignore").write_text("*.csv\n")
    settings = (
        f"[core]\nautocrlf = true\nexcludesFile = {tmp_path}/ignore\n[commit]\ngpgSign = true"
    )
    (tmp_path / "config").write_text(settings)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(tmp_path / "their-index"))
    remote.table["remote"] = "../remote.git"  # from the tracker's folder
    assert desk.run().faults == []
    assert remote.git("cat-file", "-s", "gh-pages:polls.csv") == "6"
    assert not (tmp_path / "their-index").exists()


def test_the_token_goes_to_the_remote_and_not_after_a_redirect(desk, remote, start):
    front, elsewhere = start("ghost"), start("ghost")
    front.forced = (
        302,
        b"",
        {"Location": f"{elsewhere.url}/r.git/info/refs?service=git-upload-pack"},
    )
    remote.table |= {"remote": f"{front.url}/r.git", "token_env": VARIABLE}
    assert "302" in desk.run().faults[0]
    login = base64.b64encode(f"x-access-token:{PASSWORD}".encode()).decode()
    assert front.requests[0].headers["Authorization"] == f"Basic {login}"
    assert elsewhere.requests == []


def test_a_push_that_times_out_after_arriving_is_not_repeated(desk, remote, monkeypatch):
    run = subprocess.run

    def no_answer(command, **options):
        done = run(command, **options)
        if command[1] == "push":
            raise subprocess.TimeoutExpired(command, 1)
        return done

    monkeypatch.setattr(subprocess, "run", no_answer)
    assert "did not answer" in desk.run().faults[0]
    assert desk.run().faults == []
    assert remote.posts(desk) == [desk.headline()]


def test_a_remote_that_is_away_gets_the_site_later(desk, remote, tmp_path):
    shutil.move(remote.path, tmp_path / "away")
    assert desk.run().retry
    shutil.move(tmp_path / "away", remote.path)
    assert desk.run().faults == []
    assert remote.posts(desk) == [desk.headline()]
