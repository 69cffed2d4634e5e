"""Fewer jobs for a machine that can't hold all the kept processes, and the forecast."""

from dataclasses import dataclass, field

import psutil
import pytest

from arbiter.process.program import Trial
from arbiter.referee.plan import Pace
from arbiter.runs.folder import RunFolder
from arbiter.tournament import forecast
from arbiter.tournament.fit import fit_run
from arbiter.venues.room import Room, room_here
from tests.faults.harness import linux_only
from tests.schedule.test_units import match_of

MIB = 2**20


@dataclass
class Machine:
    """A venue of eight jobs, at which each bot took 100 MiB and 10 threads in its trial."""

    memory: int = 10**6
    tasks: int = 10**6
    jobs: int = 8
    warnings: list = field(default_factory=list)

    def rooms(self):
        return {Room("small", self.memory * MIB, self.tasks, 1024): self.jobs}

    def trials(self):
        return {f"b{n}": Trial(0, (), (), None, 10, 100 * MIB, ()) for n in range(99)}

    def limit_jobs(self, jobs):
        self.jobs = jobs

    def fit(self, bots=40, **settings):
        folder = RunFolder.new(match := match_of(bots, **settings), None)
        folder.add_tables([t for t in match.format.outline(match.field) if t.round == 1])
        fit_run(folder, self, self.warnings.append)
        return self.jobs, folder.match.max_alive


@pytest.mark.parametrize(
    ("machine", "jobs", "cause"),
    [(Machine(memory=13_000), 2, "13,000 MiB of free memory"), (Machine(tasks=2000), 3, "2,000")],
)
def test_fewer_jobs_run_and_the_cap_stays(machine, jobs, cause):
    assert machine.fit() == (jobs, None)
    (warning,) = machine.warnings
    assert f"running {jobs} jobs and not 8" in warning
    assert cause in warning


@pytest.mark.parametrize(
    ("machine", "settings"),
    [
        (Machine(), {}),
        (Machine(memory=13_000), {"max_alive": 10}),
        (Machine(memory=100), {"bots": 4}),
        (Machine(memory=100), {"format": "swiss"}),
        (Machine(memory=100), {"fresh": range(40)}),
    ],
)
def test_a_run_that_fits_or_keeps_only_one_table_is_left_alone(machine, settings):
    assert machine.fit(**settings) == (8, settings.get("max_alive"))
    assert not machine.warnings


def test_if_no_job_fits_only_a_cap_that_the_file_did_not_set_is_lowered():
    assert Machine(memory=4000, jobs=2).fit() == (2, 13)
    machine = Machine(memory=4000)
    assert machine.fit(max_alive=40) == (1, 40)
    assert "even one job may be too much" in machine.warnings[0]


@linux_only
def test_the_room_here_is_measured():
    assert 0 < room_here().memory <= psutil.virtual_memory().total


def test_the_time_left_counts_starts_and_games_apart(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(forecast, "monotonic", lambda: now[0])
    forecaster = forecast.Forecaster()
    for unit in (1, 2):
        forecaster.add(unit, [4, 8, *[8] * 98], games_before=0)
    assert forecaster.forecast(200) == (0, 200, 0, 16, None)
    now[0] = 8 * 5 + 10 * 0.1
    forecaster.note(1, Pace(10, seconds_playing=10 * 0.1, seconds_starting=8 * 5))
    assert forecaster.forecast(200) == (10, 200, 8, 16, pytest.approx(8 * 5 + 190 * 0.1))
