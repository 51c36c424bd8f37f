"""What becomes of the records that cannot be read."""

from typing import IO

from annotation.core.errors import InvalidInput
from annotation.formats import Reject

_FAULTS_SHOWN = 5


class Rejects:
    def __init__(self, *, skip: bool, file: IO[bytes] | None) -> None:
        """Skipped records are written to `file`, one a line."""
        self.count = 0
        self._skip = skip
        self._file = file
        self._faults: list[str] = []

    def add(self, reject: Reject) -> None:
        self.count += 1
        if len(self._faults) < _FAULTS_SHOWN:
            self._faults.append(reject.message)
        if self._skip and self._file:
            self._file.write(reject.raw.encode(errors="backslashreplace") + b"\n")

    def settle(self, *, taken: int) -> list[str]:
        """Once all is read: refuses the files, or returns notes on what was skipped."""
        if self._faults and not (self._skip and taken):
            more = self.count - len(self._faults)
            remedy = "No record could be read." if self._skip else "Mend the file, or skip bad records."
            lines = [*self._faults, *([f"... and {more:,} more."] if more else []), f"Nothing was stored. {remedy}"]
            raise InvalidInput("\n".join(lines))
        return [f"Skipped: {fault}" for fault in self._faults]
