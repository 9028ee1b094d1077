"""How sure a conceiver is of an event."""

from enum import StrEnum


class Strength(StrEnum):
    POS = "pos"
    PRT = "prt"
    NEUT = "neut"
    NEUTNEG = "neutneg"
    PRTNEG = "prtneg"
    NEG = "neg"

    @property
    def folded(self) -> "Strength":
        """The nearest of the four labels of Yao et al. (2021)."""
        return Strength.NEG if self in (Strength.NEUTNEG, Strength.PRTNEG) else self
