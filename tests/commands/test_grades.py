"""Gradebooks go in, and come back out with one column changed."""

import csv

import pytest

from tests.entries.inboxes import LAST_SH, SH, lay_out
from tests.support import arbiter, run_match

SCALE = ("--scale", "0.2=1,0.3=7.5")
# With {a}, {b} and {c} where the points of 501, 502 and 503 go. [] is what only the result has.
SHAPES = {
    "Canvas": (
        "Bot (77)",
        "Student,ID,SIS User ID,SIS Login ID,Section,Bot (77),Final Score\n"
        ",,,,,Manual Posting,\n"
        "    Points Possible,,,,,10.00,(read only)\n"
        '"Åberg, Ann",9001,501,aa,A,{a},80\n"Bell, Bo",9002,502,bb,A,{b},\n'
        '"Cole, Cy",501,503,cc,A,{c},\n',
    ),
    "Moodle": (
        "Grade",
        'Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Feedback comments"\n'
        '"Participant 501","Ann Åberg",a@x.edu,Submitted,{a},10.00,"Two\nlines, ""quoted"""\n'
        '"Participant 502","Bo Bell",b@x.edu,Submitted,{b},10.00,\n'
        '"Participant 503","Cy Cole",c@x.edu,"No submission",{c},10.00,\n',
    ),
    "Moodle in German": (
        "bewertung",
        'ID;"Vollständiger Name";Status;Bewertung;Bestwertung\n'
        'Teilnehmer/in501;"Ann Åberg";Abgegeben;{a};10,00\n'
        'Teilnehmer/in502;"Bo Bell";Abgegeben;{b};10,00\n'
        'Teilnehmer/in503;"Cy Cole";"Keine Abgabe";{c};10,00\n',
    ),
    "Brightspace": (
        "Bot Points Grade",
        "OrgDefinedId,Username,[Bot Points Grade,]End-of-Line Indicator\n"
        "#501,#aa,[{a},]#\n#502,#bb,[{b},]#\n#503,#cc,[{c},]#\n",
    ),
    "GitHub Classroom": (
        "points",
        '"identifier","github_username","github_id","name"[,points]\n'
        '"501","aa","11","Ann"[,{a}]\n"502","bb","12",""[,{b}]\n"503","","",""[,{c}]\n',
    ),
    "unknown headings": (
        "Note",
        "Nom\tNuméro[\tNote]\nÅberg\t00501[\t{a}]\n\nBell\t502[\t{b}]\nCole\t503[\t{c}]\n",
    ),
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("grades")
    people = "id,name\n501,Ann Åberg\n502,Bo Bell\n503,Cy Cole\n"
    lay_out(folder, {"class.csv": people, "in/501.sh": SH, "in/502.sh": LAST_SH})
    settings = {"format": "benchmark", "field": ["random"], "players": 2, "games": 40}
    bots = [{"each": "in/*", "roster": "class.csv"}]
    return run_match(folder, sandbox=False, rules={"max_hands": 5}, bots=bots, **settings)[0]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("site", SHAPES)
def test_a_gradebook_comes_back_as_it_went_in(run, tmp_path, site, encoding):
    column, shape = SHAPES[site]
    before = "".join(part.partition("]")[2] or part for part in shape.split("["))
    (tmp_path / "list.csv").write_text(before.format(a="", b="3", c=""), encoding, newline="\r\n")
    done = arbiter("grades", run, "--roster", tmp_path / "list.csv", "--column", column, *SCALE)
    after = shape.replace("[", "").replace("]", "").format(a="7.5", b="1", c="0")
    assert done.stdout == "\ufeff" * (not after.isascii()) + after
    assert done.stderr.count("\n") == 2 and "503" in done.stderr and "no entry" in done.stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--column", "name", *SCALE], "says who a row is"),
        (["--column", "x", "--scale", "0.2=1"], "one step"),
        (["--column", "x", "--scale", "15=0,30=10"], "is above 1"),
        (["--column", "x", "--scale", "0,15=0;0,3=10"], "is not a win rate and its points"),
        (["--column", "x", *SCALE, "--roster", "match.yaml"], "no id or name in it belongs"),
    ],
)
def test_a_mistake_prints_no_grades(run, flags, message):
    done = arbiter("grades", run, *flags, cwd=run.parent, status=2)
    assert message in done.stderr and not done.stdout


def test_only_a_benchmark_is_graded(tmp_path):
    run, _ = run_match(tmp_path, players=2, games=2, bots=["greedy", "random"])
    assert "is no benchmark" in arbiter("grades", run, "--column", "x", *SCALE, status=2).stderr


def test_feedback_carries_the_ids(run, tmp_path):
    arbiter("check", "--all", run.parent / "match.yaml", "--out", tmp_path, status=None)
    with (tmp_path / "summary.csv").open(encoding="utf-8") as file:
        assert [row["ids"] for row in csv.DictReader(file)] == ["501", "502", "503"]
    assert "by Bo Bell (502)" in (tmp_path / "Bo Bell.txt").read_text()


def test_a_column_of_points_is_not_taken_for_the_ids(run, tmp_path):
    (file := tmp_path / "list.csv").write_text(
        "id,name,Quiz\n501,A,502\n502,B,503\n503,C,501\n9,D,501\n"
    )
    done = arbiter("grades", run, "--roster", file, "--column", "Bot", *SCALE)
    assert [line.split(",")[-1] for line in done.stdout.split()] == ["Bot", "7.5", "1", "0", "0"]
    file.write_text("nom,a,b\nA,501,502\nB,502,501\n")
    refusal = arbiter("grades", run, "--roster", file, "--column", "Bot", *SCALE, status=2)
    assert "the columns 2 and 3 could each hold the ids" in refusal.stderr
