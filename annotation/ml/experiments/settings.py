"""The settings that a replay compares."""

from dataclasses import dataclass

from annotation.core.selection import RANDOM, UNCERTAIN, Plan


@dataclass(frozen=True, slots=True)
class Setting:
    """How rounds are picked, and how the model is trained between them. The plan's size and seed are not read."""

    title: str
    plan: Plan
    reweight: bool = False

    @property
    def commands(self) -> str:
        """The options that ask for it."""
        plan = self.plan
        shares = "" if plan.strategy == RANDOM else f" --right-share {plan.right_share:g} --control {plan.control:g}"
        return f"select --strategy {plan.strategy}{shares}; train{' --reweight' if self.reweight else ''}"


UNIFORM = Setting("Uniform", Plan(size=1, strategy=RANDOM))
# Chosen on the GSM8K file of ProcessBench; see docs/experiments.md.
RECOMMENDED = Setting("Recommended", Plan(size=1, strategy=UNCERTAIN, right_share=0), reweight=True)
SETTINGS = {
    "uniform": UNIFORM,
    "convincing-wrong": Setting("Convincing wrong", Plan(size=1, right_share=0, control=0)),
    "default": Setting("Default mix", Plan(size=1)),
    "uncertain": Setting("Uncertain", Plan(size=1, strategy=UNCERTAIN, right_share=0, control=0)),
    "recommended": RECOMMENDED,
}
