"""The loop that runs by itself: an admin steers it through `control`, `schedule` queues its turns, `turn` takes one."""

from annotation.services.autopilot.turn import run_turn

__all__ = ["run_turn"]
