"""News sites with planted trackers, for a `Web` and its proxy."""

from tests.support.web import Reply

MENU = """<nav><a href="/sport/">Sport</a> <a href="/sport/tennis/">Tennis</a>
    <a href="/politics/">Politics</a> <a href="/c/48213">Santé</a> <a href="/about-us">Us</a></nav>
    <a href="/2024/03/01/team-wins-the-cup">Team wins the cup after a long night</a>"""
BETS = """document.cookie = 'punter=SECRET; max-age=3600';
    document.write('<img src="http://pixel.' + 'odds.test/p">');"""


def plant_news_sites(web, count=7):
    """Gives their home pages. Against those, on every site:

    Sports embeds bets.test, whose script adds odds.test and a cookie. Politics sets a cookie.
    Health differs in nothing. Some sites have more third parties than others, on all pages.
    """
    for host in ("stats.test", "pixel.odds.test", "extra0.test", "extra1.test"):
        web.route(f"http://{host}/", Reply(content_type="image/gif"))
    web.add("http://bets.test/b.js", Reply(body=BETS, content_type="text/javascript"))
    homes = [f"http://paper{number}.test/" for number in range(count)]
    for number, home in enumerate(homes):
        hosts = ["stats.test", *(f"extra{extra}.test" for extra in range(number % 3))]
        body = MENU + "".join(f'<img src="http://{host}/p">' for host in hosts)
        session = [("Set-Cookie", "session=SECRET; Path=/")]
        voter = [*session, ("Set-Cookie", "voter=SECRET; Max-Age=86400")]
        web.add(home, Reply(body=body, headers=session))
        web.add(home + "c/48213", Reply(body=body, headers=session))
        web.add(home + "politics/", Reply(body=body, headers=voter))
        bets = '<script src="http://bets.test/b.js"></script>'
        web.add(home + "sport/", Reply(body=body + bets, headers=session))
    return homes
