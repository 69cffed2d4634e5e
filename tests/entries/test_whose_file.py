"""No silent guesses: whose file it is, which files belong together, and which came last."""

import os

import pytest

from tests.entries.inboxes import JAVA, PLAIN, PY, SH, inside, lay_out, zipped

MATCH = "sandbox: false\nbots:\n  - {each: in/*, roster: class.csv}\n"
CLASS = "id,name,alias\n40127,Lee Chan,tiger\n40128,Zoé Roy,elk\n10,Al Ten,owl\n"
TEAMS = "id,name,alias,Team\n1,Ann,,Red\n2,Bob,fox, red\n3,Cy,elk,Red\n4,Di,owl,\n"
WITH_TEAMS = MATCH.replace("}", ", teams: team}")
HELPER = "def mean(values):\n    return sum(values) / len(values)\n"
DAY = 86400


def files_of(match):
    return {bot.name: os.path.basename(bot.files.origin.path) for bot in match.bots}


def notes_of(match):
    return "\n".join(match.all_notes())


@pytest.mark.parametrize(
    ("file", "owner"),
    [
        ("40127_2026_11_05.py", "Lee Chan"),
        ("40128_10_05_2026.py", "Zoé Roy"),
        ("bot_10_05_2026_40128.py", "Zoé Roy"),
        ("40128 2026-10-05 10.30.py", "Zoé Roy"),
        ("chanlee_40127_10_bot.py", "Lee Chan"),
        ("royzoe_LATE_40128_10_2026-01-10.py", "Zoé Roy"),
        ("group7_40127_555_bot.py", "Lee Chan"),
    ],
)
def test_a_date_or_a_counter_is_no_id(load, file, owner):
    assert files_of(load(MATCH, {"class.csv": CLASS, f"in/{file}": PY})) == {owner: file}


@pytest.mark.parametrize("file", ["40127_40128.py", "pair_40127_40128_bot.py"])
def test_a_name_with_two_entrants_ids_plays_for_neither(load, file):
    match = load(MATCH, {"class.csv": CLASS, f"in/{file}": PY, "in/10.py": PY})
    assert list(files_of(match)) == ["Al Ten"]
    assert "ids of Lee Chan and Zoé Roy. To enter it, rename it" in notes_of(match)


@pytest.mark.parametrize(
    ("older", "newer", "days", "said"),
    [
        ("40127-2026-01-28.zip", "40127-2026-02-03.zip", 0, "by the dates in the names"),
        ("a_40127_2026-03-03-11-00-59.zip", "a_40127_2026-03-09-17-00-05.zip", 6, "by the dates"),
        ("40127 28.01.2026.zip", "40127 13.02.2026.zip", 0, "by the dates"),
        ("40127 05-01-2026.zip", "40127 01-02-2026.zip", 27, "by the files' times"),
        ("40127 (2).zip", "40127 (10).zip", 0, "by the counter"),
        ("40127 try-7.zip", "40127 best-1.zip", 1, "by the files' times"),
        ("lee_40127_9_b.zip", "lee_40127_11_a.zip", -1, "by Canvas's numbers\n"),
        ("40127-2026-01-28.zip", "40127-2026-02-03.zip", -1, "but not by the files' times. To"),
        ("40127 a.zip", "40127 b.zip", 1 / DAY, "nothing shows which is later. To choose"),
    ],
)
def test_the_later_attempt_plays_and_the_evidence_is_named(
    load, tmp_path, older, newer, days, said
):
    lay_out(tmp_path, {"class.csv": CLASS, f"in/{older}": "junk", f"in/{newer}": zipped(PLAIN)})
    os.utime(tmp_path / "in" / older, (1e9, 1e9))
    os.utime(tmp_path / "in" / newer, (1e9 + days * DAY,) * 2)
    match = load(MATCH)
    assert files_of(match) == {"Lee Chan": newer}
    assert f"{older} is passed over: {newer} " in notes_of(match) and said in notes_of(match)


def test_files_that_were_sent_together_are_one_entry_under_their_own_names(load):
    files = {
        "lee_40127_910_main.py": "import helper\n" + PY,
        "lee_40127_911_helper.py": "OLD = 1\n",
        "lee_40127_950_helper-1.py": HELPER,
        "lee_40127_951_main-1.py": "import helper\n" + PY,
        "lee_40127_952_weights.txt": "1 2 3",
        "lee_40127_953_report.pdf": "%PDF",
    }
    (bot,) = load(MATCH, inside("in/", files) | {"class.csv": CLASS}).bots
    assert {os.path.basename(path): name for path, name in bot.files.origin.parts.items()} == {
        "lee_40127_951_main-1.py": "main.py",
        "lee_40127_950_helper-1.py": "helper.py",
        "lee_40127_952_weights.txt": "weights.txt",
    }
    assert bot.files.command == ("{python}", "main.py")


def test_a_broken_resubmission_is_not_taken_for_a_helper(load):
    files = {"lee_40127_910_bot.py": PY, "lee_40127_950_bot-1.py": "oops"}
    (bot,) = load(MATCH, inside("in/", files) | {"class.csv": CLASS}).bots
    assert bot.files.origin.path.endswith("bot-1.py") and not bot.files.origin.parts


def test_a_library_that_speaks_the_protocol_goes_with_its_bot(load):
    files = {"lee_40127_910_bot.py": "import wire\nmain()\n", "lee_40127_911_wire.py": PY}
    (bot,) = load(MATCH, inside("in/", files) | {"class.csv": CLASS}).bots
    assert sorted(bot.files.origin.parts.values()) == ["bot.py", "wire.py"]


def test_a_renamed_java_file_alone_in_a_folder_gets_its_classs_name(load):
    files = {"in/Lee_40127_assignsubmission_file/MyPlayer (1).java": JAVA, "class.csv": CLASS}
    assert load(MATCH, files).bots[0].files.build.endswith(" MyPlayer.java")


@pytest.mark.parametrize(
    ("content", "file", "id"),
    [
        ("id,Last Name,First Name\n#40127,Chan,Lee\n# a remark, this\n", "40127.py", "#40127"),
        ("OrgDefinedId,Last Name,First Name\n#lchan,Chan,Lee\n", "lchan.py", "#lchan"),
        ("Matrikelnummer;Vorname;Nachname\n40127;Lee;Chan\n", "40127.py", "40127"),
        (
            "ID,Vollständiger Name,Status\nTeilnehmer/in501,Lee Chan,x\n",
            "Lee_501_assignsubmission_file/bot.py",
            "Teilnehmer/in501",
        ),
        (
            '"identifier","github_username","github_id","name"\n"s1","leec","9","Lee Chan"\n',
            "pitch-leec/bot.py",
            "s1",
        ),
    ],
)
def test_ids_as_course_sites_write_them(load, content, file, id):
    match = load(MATCH, {"class.csv": content, f"in/{file}": PY})
    assert [(bot.name, bot.alias) for bot in match.bots] == [("Lee Chan", None)]
    assert [member.id for member in match.entrant("Lee Chan").members] == [id]


def test_a_third_column_is_public_only_if_the_list_clearly_has_no_headings(load):
    unclear = {"class.csv": "Kürzel;Rufname;Familie\nlb;Lea;Brand\n", "in/lb.py": PY}
    match = load(MATCH, unclear)
    assert match.bots[0].alias.startswith("entrant-") and "may be headings" in notes_of(match)
    assert load(MATCH, {"class.csv": "lb;Lea;fox\nuq;Udo;elk\n"}).bots[0].alias == "fox"


@pytest.mark.parametrize(
    "file", ["2.py", "1_3.py", "red_1_2_bot.py", "Red_77_assignsubmission_file/a.py"]
)
def test_any_members_file_is_the_teams(load, file):
    match = load(WITH_TEAMS, {"class.csv": TEAMS, f"in/{file}": PY})
    assert [(bot.name, bot.alias) for bot in match.bots] == [("Red", "fox")]
    assert [member.name for member in match.entrant("Red").members] == ["Ann", "Bob", "Cy"]
    assert match.missing == ("Di",)


def test_moodles_copies_for_a_group_are_one_entry(load):
    copies = {f"in/Red-{n}_{id}_assignsubmission_file/bot.sh": SH for id, n in enumerate("ABC", 1)}
    match = load(WITH_TEAMS, copies | {"class.csv": TEAMS})
    assert list(files_of(match)) == ["Red"]
    assert notes_of(match).count("it is a copy of") == 2 and "later" not in notes_of(match)


def test_without_teams_the_column_means_nothing(load):
    assert list(files_of(load(MATCH, {"class.csv": TEAMS, "in/2.py": PY}))) == ["Bob"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (MATCH.replace("}", ", teams: Teams}"), "there is no column `Teams`; did you mean `Team`?"),
        ("sandbox: false\nbots: [{each: in/*, teams: Team}]", "only goes with `roster`"),
        ("teams: Team\nbots: [greedy]", "teams: only goes with `roster`"),
        ("deadline: 2027-02-05 23:59\nbots: [greedy]", "it has no time zone"),
        ("deadline: 2027-02-05\nbots: [greedy]", "give a date, a time and a zone"),
        ("deadline: 2027-02-05 23:59 EST\nbots: [greedy]", "not the full name of a zone"),
        ("deadline: 2027-10-31 02:30 Europe/Berlin\nbots: [greedy]", "change at that time"),
        ("deadline: 2027-02-30T10:00Z\nbots: [greedy]", "is no clear time"),
    ],
)
def test_a_mistake_in_the_keys(refusal, text, message):
    assert message in refusal(text, {"class.csv": TEAMS, "in/2.py": PY})
