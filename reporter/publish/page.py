"""Finding out what readers can see on the live site."""

import json

import requests

from reporter.config.tracker import Tracker
from reporter.publish import channel
from reporter.publish.api import AGENT, failure
from reporter.publish.channel import Shown, shown_by

HEADERS = {"User-Agent": AGENT, "Cache-Control": "no-cache"}
BRIEF_TIMEOUT = 10.0  # seconds. It is short because a run can go on without the answer.


def latest_shown(tracker: Tracker) -> Shown | None:
    """The newest edition on the live site, if the tracker has an address and the site answers."""
    if not tracker.url:
        return None
    response = requests.get(f"{tracker.url}/latest.json", headers=HEADERS, timeout=BRIEF_TIMEOUT)
    return shown_by(response.content) if response.ok else None


def why_unpublished(tracker: Tracker, edition: str) -> str:
    """What stands between readers and this revision of the page, or "" once nothing does."""
    url = f"{tracker.url}/{edition}/"
    ours = json.loads((tracker.site / edition / "edition.json").read_bytes())
    try:
        # The page alone proves little: hosts rewrite HTML, and some answer 200 to any address.
        for address in (url, f"{url}edition.json"):
            response = requests.get(address, headers=HEADERS, timeout=channel.TIMEOUT)
            if not response.ok:
                return f"{address} answers {response.status_code}"
        if json.loads(response.content) == ours:
            return ""
    except requests.RequestException as error:
        return f"{url} {failure(error)}"
    except ValueError:
        pass  # The host answered with something other than JSON.
    return f"{url} does not show this revision"
