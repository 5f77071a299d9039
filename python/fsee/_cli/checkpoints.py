"""Saves the agent of `fsee run --save` periodically, and on any exit, signal or error."""

import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from fsee import _saved
from fsee._cli.output import tell, try_writing
from fsee._cli.signals import exit_status, handling, stopping_signals
from fsee.agents import Agent

_GRACE = 0.5
"""Seconds that a stop signal waits for the current step to end before interrupting it. A step
this slow is in the environment or in C++, where an interruption leaves the agent consistent."""


class Checkpoints:
    def __init__(self, agent: Agent, path: Path, seconds: float) -> None:
        self._agent, self._path, self._seconds = agent, path, seconds
        self._saved_steps = agent._steps_taken  # so a run that never starts replaces no file
        self._first_step = agent._steps_taken
        self._due = time.monotonic() + seconds
        self._status, self._saving = 0, False
        self.failure: str | None = None
        """Why the last save failed, if it did."""

    @contextmanager
    def running(self) -> Iterator[None]:
        """Saves the agent when the block ends. After an early stop, prints the step count saved."""
        with handling(stopping_signals(), self._ask), handling([signal.SIGALRM], self._on_alarm):
            try:
                yield
                self._save()
                self._stop_if_asked()
            except BaseException:
                self._saving = True  # never reset, so SIGALRM cannot interrupt the final save
                self._save()
                if self.failure:
                    tell(f"Error: {self.failure}")
                elif self._saved_steps > self._first_step:
                    tell(f"Stopped at step {self._saved_steps:,} and saved.")
                raise
            finally:
                signal.setitimer(signal.ITIMER_REAL, 0)

    def after_step(self) -> None:
        if time.monotonic() >= self._due:
            earlier = self.failure
            self._save()
            self._due = time.monotonic() + self._seconds
            if self.failure and self.failure != earlier:
                tell(f"Warning: {self.failure} The run goes on.")
        self._stop_if_asked()

    def _save(self) -> None:
        if (steps := self._agent._steps_taken) == self._saved_steps:
            return
        before, self._saving = self._saving, True
        self.failure = try_writing(self._path, partial(_saved.save, self._agent))
        if not self.failure:
            self._saved_steps = steps
        self._saving = before

    def _ask(self, number: int, _: object) -> None:
        if not self._status:
            self._status = exit_status(number)
            signal.setitimer(signal.ITIMER_REAL, _GRACE, _GRACE)

    def _on_alarm(self, *_: object) -> None:
        if not self._saving:
            self._stop_if_asked()

    def _stop_if_asked(self) -> None:
        if self._status:
            sys.exit(self._status)
