"""What the email and the posts carry of an edition."""

import pytest

from reporter.render.post import load_post
from tests.editions import edition
from tests.render.sites import draw
from tests.render.support import tracker_in

URL = "https://polls.example.org"


@pytest.fixture(scope="module")
def post(tmp_path_factory):
    folder = tmp_path_factory.mktemp("post")
    draw(edition("disagreement"), tracker_in(folder, url=URL), folder / "edition")
    return load_post(folder / "edition")


def test_every_post_that_names_a_leader_says_that_another_measure_disagrees(post):
    long, medium, short = post.social
    assert "Another measure disagrees" in long and "Another measure puts Red ahead" in medium
    assert "Blue" not in short
    assert all("Another measure disagrees" in text for text in (post.email, post.blog))


def test_the_plain_email_has_the_large_figures(post):
    level = edition("disagreement").headline.standings["Blue"].level
    assert f"Blue {level.mean}% (Trend range {level.lower} to {level.upper};" in post.text


def test_a_firm_links_to_its_page_and_a_poll_to_its_source(post):
    assert f'<a href="{URL}/pollsters/everyvoice/index.html">Everyvoice</a>' in post.email
    assert '<a href="https://polls.example.org/0">24' in post.email
