"""A class list: whose file is whose, and what the public sees."""

import os
from dataclasses import replace

import pytest

from tests.entries.inboxes import PLAIN, PY, inside, lay_out, zipped
from tests.faults.harness import read
from tests.support import run_match
from tests.web.runs import all_text

MATCH = "sandbox: false\nbots:\n  - each: in/*\n    roster: class.csv\n"
CLASS = "40127,Lee Chan,tiger\n881,Zoé Roy,\n40129,Max Ott,owl\n"
FILES = inside(
    "in/",
    {
        "lee_40127_870_bot.zip": "an early try",
        "lee_LATE_40127_881_bot-1.zip": zipped(PLAIN),
        "Zoé Roy_881_assignsubmission_file/player.py": PY,
        "gone_40999_40129_bot.py": PY,
    },
)


def test_files_go_to_people_by_id_and_the_rest_are_listed(load, tmp_path):
    match = load(MATCH, FILES | {"class.csv": CLASS})
    assert {bot.name: os.path.basename(bot.files.origin.path) for bot in match.bots} == {
        "Lee Chan": "lee_LATE_40127_881_bot-1.zip",
        "Zoé Roy": "Zoé Roy_881_assignsubmission_file",
    }
    notes = "\n".join(match.all_notes())
    assert "nothing was handed in by Max Ott" in notes
    assert "gone_40999_40129_bot.py is unmatched" in notes
    assert "lee_40127_870_bot.zip is passed over" in notes
    assert str(tmp_path / "class.csv") in match.sources


@pytest.mark.parametrize(
    "content",
    [
        "\ufeffID,Name,Alias\r\n" + CLASS.replace("\n", "\r\n") + ",,\r\n",
        ("sep=;\nPitch 101;;\n\nid;name;alias\n" + CLASS.replace(",", ";")).encode("cp1252"),
        CLASS.replace(",", "\t").encode("utf-16"),
        CLASS.replace("é", "e\u0301"),
        "Nickname,Email,Full name,ID number\n"
        'tiger,a@b,Lee Chan,"40,127"\n,,Zoé Roy,00881\nowl,,Max Ott,40129.0',
    ],
)
def test_a_list_as_spreadsheets_save_it(load, content):
    clean = load(MATCH, FILES | {"class.csv": CLASS})
    saved = load(MATCH, {"class.csv": content})
    assert replace(saved, entrants={}) == replace(clean, entrants={})
    ids = [{n: e.members[0].id.lstrip("0") for n, e in m.entrants.items()} for m in (saved, clean)]
    assert ids[0] == ids[1] == {"Lee Chan": "40127", "Zoé Roy": "881", "Max Ott": "40129"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1,Ann\n1,Bob", "class.csv:2: roster: the id 1 is also on line 1"),
        ("1,Ann,x\n2,Bob,x", "class.csv:2: roster: the alias x is also on line 1"),
        ("1,Ann\n2", "class.csv:2: roster: a row needs an id and a name"),
        ("4.01E+08,Ann", "class.csv:1: roster: the spreadsheet has rounded the id"),
        ("id,Prénom,Nom\n1,Ann,Lee", "class.csv:1: roster: the headings are id, Prénom"),
        ("Numéro;Prénom;Nom\n1;Ann;Lee", "class.csv:1: roster: the headings are Numéro, Prénom"),
        ("1,Ann,ann@uni.edu", "class.csv:1: roster: the alias ann@uni.edu is an email address"),
        ("id,name\n", "class.csv: roster: it lists nobody"),
    ],
)
def test_a_bad_list(refusal, content, message):
    assert refusal(MATCH, FILES | {"class.csv": content}).startswith(message)


def test_of_plain_names_the_newest_file_counts(load, tmp_path):
    lay_out(tmp_path, {"in/40127 first.py": PY, "in/40127 best.py": PY, "class.csv": CLASS})
    os.utime(tmp_path / "in/40127 first.py", (1e9, 1e9))
    assert load(MATCH).bots[0].files.origin.path.endswith("best.py")


def test_except_and_overrides(load):
    more = "    except: [Max Ott, 881, Lea]\n"
    more += "  - {name: Lee Chan, clock: {move: 9s}, command: sh x.sh}\n"
    match = load(MATCH + more, FILES | {"class.csv": CLASS})
    (lee,) = match.bots
    assert (lee.alias, lee.terms.clock.move, lee.files.command, match.missing) == (
        "tiger",
        9000,
        ("sh", "x.sh"),
        (),
    )
    assert any("`except` names `Lea`, which is no entry" in note for note in match.notes)


def test_without_a_list_only_settings_override(load):
    text = "sandbox: false\nbots: [{each: in/*, except: c}, "
    text += "{name: a, env: {X: 1}}, {name: b, command: x}]"
    bots = load(text, {f"in/{name}/bot.yaml": "command: y" for name in "abc"}).bots
    assert [(bot.name, bot.files.env) for bot in bots] == [
        ("a", {"X": "1"}),
        ("b-2", {}),
        ("b", {}),
    ]


@pytest.mark.slow
def test_public_pages_show_aliases_only_and_each_entrant_gets_its_own_output(tmp_path):
    def saying(word):
        return f"import sys\nprint('{word}-secret', file=sys.stderr)\n{PY}"

    files = {
        "chan_40127_1_a.py": saying("one"),
        "roy_881_2_a.py": saying("two"),
        "ott_40129_3_a.zip": "",
    }
    lay_out(tmp_path, inside("in/", files) | {"class.csv": CLASS})
    bots = [{"each": "in/*", "roster": "class.csv"}, "random"]
    settings = {"sandbox": False, "format": "knockout", "players": 2, "games": 2}
    run, done = run_match(tmp_path, "--skip-broken", bots=bots, rules={"max_hands": 1}, **settings)
    assert "Lee Chan" in done.stdout
    read("report", run, "--public", "--out", tmp_path / "site")
    read("report", run, "--for-each", "--out", tmp_path / "each")
    public = all_text(tmp_path / "site")
    assert all(alias in public for alias in ("tiger", "owl", "entrant-"))
    assert [word for word in ("Chan", "Roy", "Ott", "chan_", "-secret") if word in public] == []
    assert {path.name for path in (tmp_path / "each").iterdir()} == {
        "Lee Chan",
        "Zoé Roy",
        "Max Ott",
        "random",
    }
    for name, own, others in (
        ("Lee Chan", "one-secret", "two-secret Roy"),
        ("Zoé Roy", "two-secret", "one-secret Chan"),
        ("Max Ott", "is empty", "-secret Chan"),
    ):
        text = all_text(tmp_path / "each" / name)
        assert own in text and not any(word in text for word in others.split())


@pytest.mark.parametrize(
    "content",
    [
        "Identifier,Full name,Email address,Status\nParticipant 40127,Lee Chan,a@b.edu,Submitted",
        "Student,ID,SIS User ID,Quiz\n,,,Manual Posting\n  Points Possible,,,9\nLee Chan,40127,7,8",
        "ID,First name,Last name\n40127,Lee,Chan",
    ],
    ids=["Moodle", "Canvas", "two columns of names"],
)
def test_a_list_as_course_sites_export_it(load, content):
    match = load(MATCH, FILES | {"class.csv": content})
    assert [(bot.name, bot.alias) for bot in match.bots] == [("Lee Chan", None)]
    assert match.missing == ()
    assert "has no aliases, so public pages will show the real names" in "".join(match.notes)


def test_what_can_be_a_bot_counts_before_what_cannot(load):
    files = {
        "Lee_40127_assignsubmission_file/bot.py": PY,
        "Lee_40127_assignsubmission_onlinetext/onlinetext.html": "Enjoy!",
        "de_la_roy_881_1_bot/bot.py": PY,
        "de_la_roy_881_1_bot.zip": "what the teacher unpacked",
        "de_la_roy_881_40129_report.pdf": "%PDF",
        "ott_40129_3_bot.ipynb": "{}",
    }
    match = load(MATCH, inside("in/", files) | {"class.csv": CLASS}, skip_broken=True)
    assert {os.path.basename(bot.files.origin.path) for bot in match.bots} == {
        "Lee_40127_assignsubmission_file",
        "de_la_roy_881_1_bot",
    }
    assert ([each.name for each in match.dropped], match.missing) == (["Max Ott"], ())
    assert "bot.ipynb can't play: it is not a folder, an archive" in match.dropped[0].reason


@pytest.mark.parametrize(
    "more",
    [
        "  - {name: Max Ott, dir: late/40129.py}",
        "  - {name: Max Ott, command: sh late.sh}",
        "  - {each: late/*, roster: class.csv}",
    ],
)
def test_a_late_entry_keeps_its_alias_and_is_not_missing(load, more):
    match = load(MATCH + more, FILES | {"class.csv": CLASS, "late/40129.py": PY})
    assert {bot.name: bot.alias for bot in match.bots}["Max Ott"] == "owl"
    assert (len(match.bots), match.missing) == (3, ())


@pytest.mark.parametrize("alias", ["random", "Zoé Roy"])
def test_an_alias_cannot_stand_for_somebody_else(refusal, alias):
    """Even that of a dropped entrant, who also gets a private report."""
    files = FILES | {"class.csv": CLASS.replace("owl", alias), "in/40129.zip": ""}
    message = refusal(MATCH + "  - random", files, skip_broken=True)
    assert f"`{alias}` is the alias of Max Ott, and also stands for {alias}" in message
