"""The docs against the code."""

import re
import tomllib
import typing
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from reporter.cli.app import app
from reporter.config import Series, Tracker
from reporter.config.base import Table, validate
from reporter.config.report import Report
from reporter.config.schedule import Schedule
from reporter.config.seats import Seats
from reporter.config.series import Election
from reporter.config.sources import PollRules, Source
from reporter.publish.channels import KINDS, channel_class, load_channels

ROOT = Path(__file__).parents[2]


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def examples(name):
    return [tomllib.loads(text) for text in re.findall(r"```toml\n(.*?)```", page(name), re.S)]


def tables_within(kind):
    if isinstance(kind, type) and issubclass(kind, Table):
        yield kind
        inner = [field.annotation for field in kind.model_fields.values()]
    else:
        inner = typing.get_args(kind)
    for each in inner:
        yield from tables_within(each)


@pytest.mark.parametrize(
    ("heading", "table"),
    [("Top level", Tracker), ("Series", Series), ("Elections", Election), ("Schedule", Schedule)],
)
def test_the_reference_has_exactly_the_keys_and_defaults_of_the_code(heading, table):
    section = page("config").split(f"\n## {heading}\n")[1].split("\n## ")[0]
    listed = dict(re.findall(r"^\| `(\w+)` \| (.*?) \|", section, re.M))
    assert set(listed) == set(table.known_keys())
    for key, shown in listed.items():
        field = next(f for name, f in table.model_fields.items() if (f.alias or name) == key)
        assert (shown == "required") == field.is_required(), key
        if shown.startswith("`"):
            value = tomllib.loads(f"value = {shown.strip('`')}")["value"]
            assert TypeAdapter(field.annotation).validate_python(value) == field.default, key
        elif not field.is_required():
            assert not field.default or isinstance(field.default, Table), key


@pytest.mark.parametrize(
    ("name", "tables"),
    [
        ("config", [Series]),
        ("seats", [Seats]),
        ("sources", [Source]),
        ("screening", [PollRules]),
        ("site report", [Report]),
        ("publishing", [channel_class(kind).Settings for kind in KINDS]),
    ],
)
def test_every_other_key_is_on_the_page_that_the_reference_names(name, tables):
    code = " ".join(re.findall(r"`+([^`]+)`+", " ".join(map(page, name.split()))))
    keys = {key for top in tables for table in tables_within(top) for key in table.known_keys()}
    keys -= set(Seats.known_keys()) if name == "config" else set()
    assert keys - set(re.findall(r"\w+", code)) == set()


def test_the_examples_are_valid(tmp_path):
    whole = examples("config")[0] | {"folder": tmp_path}
    for example in examples("quick-start"):
        series = {
            name: values | example.get("series", {}).get(name, {})
            for name, values in whole["series"].items()
        }
        tracker = validate(Tracker, whole | example | {"series": series})
        assert len(load_channels(tracker)) == len(example.get("publish", ()))


@pytest.mark.parametrize("name", ["operating", "publishing"])
def test_the_examples_of_channels_are_valid(tmp_path, name):
    whole = examples("config")[0] | {"folder": tmp_path}
    for example in examples(name):
        assert len(load_channels(validate(Tracker, whole | example))) == len(example["publish"])


def test_every_command_is_in_the_manual():
    listed = set(re.findall(r"^\| `reporter (\w+)", page("operating"), re.M))
    assert listed == {command.callback.__name__ for command in app.registered_commands}
