"""The neural parser. Importing it is quick, and works without the `parser` extra."""

from parser.api import Parser, train
from parser.beliefs import Belief, Beliefs
from parser.config import ModelConfig, TrainingOptions, TrainingProgress, TrainingResult
from parser.extra import is_available

__all__ = [
    "Belief",
    "Beliefs",
    "ModelConfig",
    "Parser",
    "TrainingOptions",
    "TrainingProgress",
    "TrainingResult",
    "is_available",
    "train",
]
