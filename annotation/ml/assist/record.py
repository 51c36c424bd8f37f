"""All that a campaign has decided. The rest follows from people's labels."""

from dataclasses import dataclass
from io import BytesIO
from typing import Self

import numpy as np

from annotation.ml.assist.audit import Audit
from annotation.ml.assist.pool import Array


@dataclass(slots=True)
class Record:
    # The pool, as it was at the start: a row for each solution, with its id, its problem and its number of steps.
    solutions: Array
    # The panel's rating of each step. Those of a `fixed` solution never change again, since the audit is of them.
    labels: Array
    fixed: Array
    audit: Audit
    # Each use of the seed is numbered, so that no coin is tossed twice.
    uses: int

    @classmethod
    def begin(cls, solutions: Array) -> Self:
        steps = solutions[:, 2].sum()
        return cls(solutions, np.ones(steps, np.int8), np.zeros(len(solutions), bool), Audit.begin(steps), 0)

    def to_bytes(self) -> bytes:
        file, audit = BytesIO(), self.audit
        np.savez_compressed(
            file,
            solutions=self.solutions,
            labels=self.labels,
            fixed=self.fixed,
            levels=audit.levels,
            draw=audit.draw,
            draws=audit.draws,
            guessed=audit.guessed,
            uses=self.uses,
        )
        return file.getvalue()

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        with np.load(BytesIO(stored)) as arrays:
            audit = Audit(arrays["levels"], arrays["draw"], arrays["draws"], float(arrays["guessed"]))
            return cls(arrays["solutions"], arrays["labels"], arrays["fixed"], audit, int(arrays["uses"]))
