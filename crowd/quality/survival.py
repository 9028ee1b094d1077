"""Who passes and who stays, as pure functions of a record of "1" (right) and "0" (wrong)."""

import math

# Each test looks at the latest so many gold answers, and removes a worker only if an upper
# confidence bound, that many standard errors wide, is under the threshold. The windows keep a
# good past from hiding later clicking. Tests that overlap less need more confidence.
WINDOWS = ((None, 2.0), (40, 1.28), (16, 3.0))
# Someone who has been removed from another stage gets no benefit of the doubt.
ON_NOTICE = (12, 0.0)


def upper_bound(record: str, z: float) -> float:
    """Wilson's upper bound on the percent right."""
    n, right = len(record), record.count("1")
    spread = z * math.sqrt(right * (n - right) / n + z * z / 4)
    return 100 * (right + z * z / 2 + spread) / (n + z * z)


def passes(record: str, threshold: int) -> bool:
    return 100 * record.count("1") >= threshold * len(record)


def is_proven(record: str, threshold: int) -> bool:
    """Well above the threshold, and with at most one miss lately: they need less watching."""
    bar = threshold + (100 - threshold) / 4
    return (
        len(record) >= 20
        and 100 * record.count("1") >= bar * len(record)
        and record[-8:].count("0") < 2
    )


def reason_to_remove(record: str, threshold: int, on_notice: bool = False) -> str | None:
    """Why this record falls short, in words for the worker."""
    for size, z in (*WINDOWS, ON_NOTICE) if on_notice else WINDOWS:
        latest = record[-size:] if size else record
        if len(latest) >= (size or 1) and upper_bound(latest, z) < threshold - 1e-9:
            return (
                f"You got {latest.count('1')} of your last {len(latest)} check questions right, "
                f"and this task needs {threshold}%."
            )
    return None
