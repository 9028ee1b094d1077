"""Finding the questions that a worker could answer next, at a cost that no backlog raises.

Each question with a free place has a turn in a lane, and takes a new turn whenever it gains a
place. So nothing behind a worker's cursor is open to them, and no search looks there.
"""

from collections.abc import Sequence
from typing import NamedTuple

from crowd.models import Campaign, Question, Standing
from crowd.rows import select

LANES = Question.Lane.values
NEXT_IN_LANE = """
SELECT * FROM (
    SELECT stage_id, lane, turn, id FROM crowd_question AS question
    WHERE stage_id = %s AND lane = %s AND turn > %s AND free > 0 AND NOT EXISTS (
        SELECT 1 FROM crowd_answer
        WHERE worker_id = %s AND question_id IN (question.id, question.twin_id)
    )
    ORDER BY turn LIMIT %s
) AS next_in_lane
"""


class Waiting(NamedTuple):
    lane: int
    turn: int
    id: int


def look_ahead(
    held: Campaign, standings: Sequence[Standing], size: int
) -> dict[int, list[Waiting]]:
    """By stage, up to `size` questions for this worker. Moves the cursors up to the first."""
    lanes = [(standing, lane) for standing in standings for lane in LANES]
    values = [
        value
        for one, lane in lanes
        for value in (one.stage_id, lane, one.cursors.get(str(lane), 0), one.worker_id, size)
    ]
    rows = sorted(select(" UNION ALL ".join([NEXT_IN_LANE] * len(lanes)), *values))
    waiting: dict[int, list[Waiting]] = {standing.stage_id: [] for standing in standings}
    for stage_id, *place in rows:
        waiting[stage_id].append(Waiting(*place))
    for standing, lane in lanes:
        turns = (one.turn - 1 for one in waiting[standing.stage_id] if one.lane == lane)
        standing.cursors[str(lane)] = next(turns, held.last_turn)
    for standing in standings:
        # The best workers get the hard questions first, and the others only as a last resort.
        if not standing.among_best:
            waiting[standing.stage_id].sort(key=lambda one: one.lane == Question.Lane.HARD)
    return {stage_id: found[:size] for stage_id, found in waiting.items()}


def move_past(standing: Standing, taken: Sequence[Waiting]) -> None:
    for one in taken:
        standing.cursors[str(one.lane)] = one.turn
