import shutil

import pytest
from click.testing import CliRunner

from arbiter.cli.common import Interrupted
from arbiter.cli.main import cli
from arbiter.errors import ArbiterError
from tests.support import run_match

BOT = """\
while read -r word id kind options rest; do
  case $word in
    hello) echo ready ;;
    game)  game=$id ;;
    ask)   if [ "$game" = 4 ]; then echo "move $id 9"; else echo "move $id ${options##*,}"; fi ;;
  esac
done
"""


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    """Two sittings of three short games. Game 4 has a fault, and board 1 a fixed deal."""
    folder = tmp_path_factory.mktemp("played")
    (folder / "bot.sh").write_text(BOT)
    (folder / "deals.txt").write_text("9C,4D,TH,2S,JS,AS 3C,KD,5H,7S,8S,QS")
    bots = [{"name": name, "command": "sh bot.sh", "env": {"A": "1"}} for name in ("alice", "bob")]
    settings = {"players": 2, "games": 6, "rules": {"max_hands": 1}, "deals": "deals.txt"}
    return run_match(folder, "--jobs", 1, bots=bots, clock={"move": "60s"}, **settings)[0]


@pytest.fixture
def run(played, tmp_path):
    """A copy to damage, with its index still good."""
    return shutil.copytree(played, tmp_path / "run")


@pytest.fixture(scope="session")
def command():
    """Run a command in this process, for the tests that run hundreds: its status and output."""

    def command(name, *arguments):
        result = CliRunner().invoke(cli.commands[name], list(map(str, arguments)))
        if isinstance(result.exception, ArbiterError | Interrupted):
            return result.exception.exit_status, f"{result.output}{result.exception}"
        if result.exception and not isinstance(result.exception, SystemExit):
            raise result.exception
        return result.exit_code, result.output

    return command
