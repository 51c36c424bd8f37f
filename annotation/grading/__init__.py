"""Finds a solution's final answer and grades it against the reference."""

from annotation.grading.final_answer import find_final_answer
from annotation.grading.grader import Grader

__all__ = ["Grader", "find_final_answer"]
