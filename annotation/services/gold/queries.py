"""How the gold items fare, and whether a project has enough of them."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from django.db.models import Count, Q

from annotation.core.nouns import counted
from annotation.core.protocol import Mode
from annotation.models import Assignment, Project, RoundItem
from annotation.models.rounds import WAITING, RoundState
from annotation.queries.gold import gold_answers

# A good annotator is at the pass mark on at least this many other items.
GOOD_AMONG = 5
# An item is in doubt when at least this many good annotators missed it, and they are most of those who met it.
MISSES_TO_DOUBT = 3


@dataclass(slots=True)
class ItemFigures:
    answered: int = 0
    right: int = 0
    good_answered: int = 0
    # The answers of the good annotators who missed it. See `GoldAnswer.named`.
    good_misses: Counter[int | None] = field(default_factory=Counter)

    @property
    def good_missed(self) -> int:
        return self.good_misses.total()

    @property
    def in_doubt(self) -> bool:
        return self.good_missed >= MISSES_TO_DOUBT and self.good_missed * 2 > self.good_answered

    @property
    def named_instead(self) -> int | None:
        return self.good_misses.most_common(1)[0][0] if self.good_misses else None


@dataclass(frozen=True, slots=True)
class GoldCounts:
    measuring: int
    practice: int
    retired: int
    warnings: list[str]


def item_figures(project: Project) -> defaultdict[int, ItemFigures]:
    """By the item's id."""
    answers = list(gold_answers(Assignment.objects.filter(project=project)))
    answered = Counter(answer.user for answer in answers)
    right = Counter(answer.user for answer in answers if answer.right)
    figures: defaultdict[int, ItemFigures] = defaultdict(ItemFigures)
    for answer in answers:
        item = figures[answer.gold]
        item.answered += 1
        item.right += answer.right
        others = answered[answer.user] - 1
        if others >= GOOD_AMONG and right[answer.user] - answer.right >= others * project.pass_mark:
            item.good_answered += 1
            if not answer.right:
                item.good_misses[answer.named] += 1
    return figures


def gold_counts(project: Project) -> GoldCounts:
    measuring, practice, retired = project.gold_items.aggregate(
        for_measuring=Count("pk", filter=Q(retired=False, practice=False)),
        for_practice=Count("pk", filter=Q(retired=False, practice=True)),
        out_of_use=Count("pk", filter=Q(retired=True)),
    ).values()
    return GoldCounts(measuring, practice, retired, [*_shortages(project, measuring, practice), *_giveaways(project)])


def _giveaways(project: Project) -> list[str]:
    if project.hide_answer or not project.gold_rate:
        return []
    bare = project.gold_items.filter(retired=False, practice=False, solution__problem__answer=None).count()
    answered_work = RoundItem.objects.filter(WAITING, round__project=project, problem__answer__isnull=False)
    answered_work = answered_work.exclude(round__state=RoundState.CLOSED)
    if not bare or not answered_work.exists():
        return []
    return [
        f"{counted(bare, 'gold item has', 'gold items have')} no reference answer and real work has one, "
        "so annotators can tell them apart. "
        "Import the answers, or hide all answers in the settings."
    ]


def _shortages(project: Project, measuring: int, practice: int) -> list[str]:
    if project.mode == Mode.CANDIDATES:
        unused = measuring or practice or project.screening
        return ["This project rates candidates, so it serves no gold and screens nobody."] if unused else []
    if not project.screening:
        return []
    if not measuring:
        return ["Screening is on but has no gold items, so new annotators cannot start. Add some, or turn it off."]
    if measuring < project.screening_items:
        return [
            f"Screening asks for {counted(project.screening_items, 'gold item')} and has {measuring:,}. "
            "It uses those, which is a weaker test. Add more."
        ]
    if measuring == project.screening_items and project.gold_rate:
        return ["Screening uses every gold item, so none is left to hide among real work. Add more."]
    return []
