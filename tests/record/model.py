"""A plain model of what people did. It shares no rule with the product."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Said:
    """One person's review of one solution."""

    assignment: int
    ratings: list[int]
    round: int
    late: bool
    # Its ratings before a reviewer had a say.
    independent: list[int] | None
    earlier: list[list[int]] = field(default_factory=list)
    # A reviewer has had a say in it. And one has sent it back, with no new version since.
    was_told: bool = False
    sent_back: bool = False
    gave_up: bool = False

    def change(self, ratings, *, told):
        self.earlier.append(self.ratings)
        self.ratings, self.was_told = ratings, self.was_told or told
        if not self.was_told:
            self.independent = ratings


def first_error(ratings):
    return ratings.index(-1) if -1 in ratings else None


class Model:
    def __init__(self, solutions):
        # By native id: its problem and its steps.
        self.solutions = solutions
        # By name and native id.
        self.reviews = {}
        self.rulings = {}
        self.paused, self.excluded, self.removed = set(), set(), set()
        self.rounds = {}
        # By id: name, native id, kind, comment and state.
        self.reports = {}
        # By name and day.
        self.seconds, self.submitted = Counter(), Counter()

    def may_work(self, name):
        return name not in self.paused | self.excluded | self.removed

    def counted(self):
        return {key: said for key, said in self.reviews.items() if not said.late and key[0] not in self.excluded}

    def was_told(self, name, solution):
        """Whether a reviewer has had a say in one of the person's reviews of this solution's problem."""
        problem = self.solutions[solution][0]
        own = (said for (by, of), said in self.reviews.items() if by == name and self.solutions[of][0] == problem)
        return any(said.was_told or said.sent_back for said in own)

    def is_complete(self, solution, ratings):
        return -1 in ratings or len(ratings) == len(self.solutions[solution][1])

    def stopped_problems(self):
        return {
            self.solutions[solution][0]
            for _, solution, kind, _, state in self.reports.values()
            if kind == "bad_problem" and state in ("open", "upheld")
        }

    def final_labels(self, solution):
        """Each step as right or wrong. None while nobody has rated it or it is disputed."""
        if solution in self.rulings:
            return [rating != -1 for rating in self.rulings[solution]]
        heard = [said for (_, of), said in self.counted().items() if of == solution]
        complete = [said for said in heard if not said.gave_up and self.is_complete(solution, said.ratings)]
        votes = [said.ratings for said in complete or heard]
        ranked = Counter(map(first_error, votes)).most_common()
        if not ranked or (len(ranked) > 1 and ranked[0][1] == ranked[1][1]):
            return None
        winners = [ratings for ratings in votes if first_error(ratings) == ranked[0][0]]
        return [rating != -1 for rating in max(winners, key=len)]

    def correct_elsewhere(self, name, source, changes):
        """The person's other reviews take the new ratings of the steps that they share with the source."""
        problem, steps = self.solutions[source]
        for (author, solution), said in self.reviews.items():
            other_problem, other = self.solutions[solution]
            if author != name or solution == source or other_problem != problem:
                continue
            ratings = list(said.ratings)
            for position, rating in changes.items():
                if position < len(ratings) and steps[: position + 1] == other[: position + 1]:
                    ratings[position] = rating
                    ratings = ratings[: position + 1] if rating == -1 else ratings
            if ratings != said.ratings:
                said.change(ratings, told=self.reviews[name, source].was_told)
