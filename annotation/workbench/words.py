from crowd.marketplaces.plans import MTURK, PROLIFIC

MARKETPLACES = {PROLIFIC: "Prolific", MTURK: "MTurk"}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
