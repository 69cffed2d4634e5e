"""Starts `expert`, with its effort from the environment."""

from arbiter.sdk import run
from sample_bots.effort import effort
from sample_bots.expert.player import DEFAULT_SIMULATIONS, Expert

if __name__ == "__main__":
    expert = Expert(effort("PITCH_EXPERT_SIMULATIONS", DEFAULT_SIMULATIONS, least=1))
    run(expert.bid, expert.play)
