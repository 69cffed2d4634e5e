"""Entries with no bot.yaml: which program is the bot, and what builds it."""

import time

import pytest

from tests.entries.inboxes import JAVA, PLAIN, PY, C, inside, zipped

MATCH = "bots: [a.zip]"


@pytest.fixture
def inferred(load):
    return lambda files: load(MATCH, {"a.zip": zipped(files)}).bots[0]


@pytest.mark.parametrize("heading", ["int main(void) // starts here\n{", "auto main() -> int {"])
def test_a_main_in_a_comment_is_none_and_an_included_source_is_built_once(inferred, heading):
    files = {
        "bot.cpp": '#include "table.cpp"\n' + C.replace("int main(void) {", heading),
        "cards.cpp": 'auto glob = "/*";\n/* to try it:\nint main() { puts("ready"); } */\n',
        "table.cpp": "int table[52];\n",
    }
    assert inferred(files).files.build.endswith("-o ./bot.out bot.cpp cards.cpp")


def test_java_starts_the_class_that_holds_main(inferred, load):
    main = JAVA.replace("public class", "final class").replace("public static", "static public")
    text = "final class Card {}\n" + main
    assert (
        inferred({"hand-in.java": text, "Deck.java": "class Deck {}"}).files.command[-1]
        == "MyPlayer"
    )
    lone = load("bots: [x.java]", {"x.java": "public class Hand {}\n" + text}).bots[0]
    assert (lone.files.build.split()[-1], lone.files.command[-1]) == ("Hand.java", "MyPlayer")


def test_a_bot_beside_a_folder_with_a_bot_file_is_ambiguous(refusal, inferred):
    starter = inside("starter/", PLAIN)
    message = refusal(MATCH, {"a.zip": zipped(starter | {"mine.py": PY})})
    assert "holds 2 bots, one with a bot.yaml: starter/ and mine.py" in message
    tool = "if __name__ == '__main__':\n    print('training')\n"
    assert inferred(starter | {"train.py": tool}).files.command == ("sh", "bot.sh")


@pytest.mark.parametrize(
    ("suffix", "piece"),
    [(".c", "main("), (".c", '"\\'), (".c", "/* "), (".java", "final class A\n"), (".py", "a.")],
)
def test_an_odd_source_is_read_quickly(load, suffix, piece):
    text = piece * (2**18 // len(piece))
    files = {"a.zip": zipped({f"a{suffix}": text, f"b{suffix}": ""}), f"lone{suffix}": text}
    before = time.process_time()
    match = load(f"bots: [a.zip, lone{suffix}, random]", files, skip_broken=True)
    assert time.process_time() - before < 3
    assert [each.name for each in match.dropped] == ["a"]
