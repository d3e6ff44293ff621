"""What is kept of a visit in a browser: hosts, and cookies without their values."""

from corpuscore.shapes.visits import Visit
from corpuscore.topics.cookies import SetCookie
from corpuscore.topics.embeds import hosts_of
from corpuscore.topics.owners import domain_of
from corpuscore.topics.tracking import Observation


def observation_of(url: str, visit: Visit, at: float) -> Observation:
    """An error page or another site's consent wall has trackers too, but not this page's."""
    if visit.error:
        return Observation(at, visit.error)
    if not 200 <= (visit.http_status or 0) < 300:
        return Observation(at, f"It answered the browser with HTTP status {visit.http_status}.")
    if len({domain_of(host) for host in hosts_of({url, visit.final_url or url})}) > 1:
        return Observation(at, f"It sent the browser to {visit.final_url}.")
    # A bare connection may be a mere hint to the browser, which sends nothing over it.
    requested = {each.url for each in visit.requests if each.resource_type != "connection"}
    cookies = [
        SetCookie(
            cookie.name,
            cookie.domain.removeprefix("."),
            None if cookie.expires is None else max(1, round(cookie.expires - at)),
        )
        for cookie in visit.cookies
    ]
    return Observation(at, None, hosts_of(requested), sorted(cookies, key=lambda each: each[:2]))
