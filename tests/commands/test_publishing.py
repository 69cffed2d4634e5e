"""Publishing goes by the class list and the rulings as they are at that moment."""

import json
import re

import pytest

from tests.league.clubs import RASH, Club, payload
from tests.support import arbiter, export, standings

PEOPLE = {"101": "Annabel", "102": "Boris", "103": "Cyril"}
ALIASES = {"101": "zebra", "102": "mole", "103": "ant"}


def write_list(folder, aliases):
    rows = [f"{id},{name},{aliases.get(id, '')}" for id, name in PEOPLE.items()]
    (folder / "class.csv").write_text("\n".join(["id,name,alias", *rows]))


@pytest.fixture(params=["run", "league"])
def played(request, tmp_path):
    """The list had no aliases then. Annabel and Boris are level."""
    club, terms = Club(tmp_path), {"bots": [{"each": "inbox/*", "roster": "class.csv"}]}
    write_list(tmp_path, {})
    for id in ("101", "102"):
        club.write(f"inbox/{id}.sh")
    club.write("inbox/103.sh", RASH)
    if request.param == "run":
        arbiter("run", club.match(**terms), "--out", club.league)
    else:
        club.found(**terms)
        club.do("play")
    return club.league


@pytest.mark.slow
def test_aliases_that_came_after_play_are_used_and_set_the_order(played, tmp_path):
    warning = "real names will be public: Annabel, Boris and Cyril"
    for command in ("report", "standings", "export"):
        assert warning in arbiter(command, played, "--public").stderr
    write_list(tmp_path, ALIASES)
    assert "warning" not in arbiter("report", played, "--public").stderr
    site = played / "report"
    everything = [each.read_text() for each in site.rglob("*.*")]
    everything += [json.dumps(each(played, "--public")) for each in (standings, export)]
    assert not [name for name in PEOPLE.values() if name in "".join(everything)]
    titles = [
        re.search(r'<h1 class="name">(\w+)', (site / f"bot-{n}.html").read_text())[1]
        for n in (1, 2, 3)
    ]
    listing = payload((site / "game-list.js").read_text())
    assert (
        titles == [name.partition("@")[0] for name in listing["names"]] == ["ant", "mole", "zebra"]
    )
    assert re.findall(
        r'href="bot-(\d).html" title="(\w+)', (site / "index.html").read_text()
    ).count(("3", "zebra"))
    seated = [[titles[bot] for bot in listing["lineups"][game[3]]] for game in listing["games"]]
    assert seated == [game["bots"] for game in export(played, "--public")]
    assert "Annabel" in arbiter("standings", played).stdout
    assert "Annabel" in arbiter("games", played, "--bot", "zebra").stdout


def test_each_entrant_finds_their_row_and_a_disqualified_one_the_ruling(played):
    arbiter("report", played, "--for-each")
    front = played / "reports/Boris/index.html"
    (own,) = re.findall(r'<tr id="row-(\d)" class="own"', front.read_text())
    assert f'<a href="bot-{own}.html">Your bot</a>' in front.read_text()
    assert ">Boris" in (front.parent / f"bot-{own}.html").read_text()
    arbiter("disqualify", played, "Boris", "--reason", "It is a copy")
    arbiter("report", played, "--for-each")
    assert "so it has no rank: It is a copy" in front.read_text()
    assert 'class="own"' not in front.read_text() and not list(front.parent.glob("bot-*"))
