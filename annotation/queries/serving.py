"""Which round items can be handed to whom, as SQL about an `item`. The queue and a round's status both go by it.

`OFFSET 0` makes a subquery a lookup for each row, and `+ 0` keeps it off an index that does not fit.
"""

# `annotation.models.rounds.WAITING`.
WAITING = "item.free_places > 0 AND NOT item.withdrawn AND item.settled_by_id IS NULL"

# `annotation.models.problem_reports.STOPS_PROBLEM`.
REPORTED = """EXISTS (
    SELECT FROM annotation_report WHERE problem_id = item.problem_id
        AND kind = 'bad_problem' AND state IN ('open', 'upheld') OFFSET 0
)"""


def new_to(user: str, name: str) -> str:
    """The person has not had the solution, but on a lease that lapsed, and has no imported review or ruling of it.

    A solution of which they rated only some steps is new to them as an item that asks for all.
    """
    return f"""
        NOT EXISTS (
            SELECT FROM annotation_assignment had WHERE annotator_id = {user} AND problem_id = item.problem_id
                AND solution_id = item.solution_id AND (state <> 'expired' OR gold_id IS NOT NULL)
                AND (item.preset IS NULL AND had.preset IS NOT NULL AND had.item_id <> item.id AND EXISTS (
                    SELECT FROM annotation_review WHERE assignment_id = had.id AND mixed AND finish_reason IS NOT NULL
                )) IS NOT TRUE
            OFFSET 0
        )
        AND NOT EXISTS (
            SELECT FROM annotation_review made WHERE solution_id = item.solution_id AND annotator = {name} AND CASE
                WHEN assignment_id IS NULL THEN source = 'human'
                ELSE finish_reason IS NOT NULL
                    AND (SELECT item_id FROM annotation_assignment WHERE id = made.assignment_id) <> item.id
            END AND NOT (made.mixed AND item.preset IS NULL) OFFSET 0
        )
    """
