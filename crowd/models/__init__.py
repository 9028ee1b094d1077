from crowd.models.campaigns import Campaign, Stage, Wording
from crowd.models.money import Entry, Payout, PayoutLine
from crowd.models.questions import Gold, Question
from crowd.models.work import Answer, Hit
from crowd.models.workers import Flag, Standing, Worker

__all__ = [
    "Answer",
    "Campaign",
    "Entry",
    "Flag",
    "Gold",
    "Hit",
    "Payout",
    "PayoutLine",
    "Question",
    "Stage",
    "Standing",
    "Wording",
    "Worker",
]
