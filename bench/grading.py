"""Grades the public samples, beside Math-Verify alone, and shows how splitting grows with the text.

python bench/grading.py [FOLDER]
"""

import json
import logging
import os
import sys
import time
from collections import Counter
from pathlib import Path

import math_verify

from annotation.core.vocabulary import GraderName, Outcome
from annotation.grading import Grader, find_final_answer
from annotation.grading.steps import split_steps

# A solution's text and its reference answer.
Case = tuple[str, str]


def read_samples(folder: Path) -> dict[str, list[Case]]:
    gsm8k, qwen, llama, math500 = (
        [json.loads(line) for line in (folder / f"{name}.jsonl").read_bytes().splitlines()]
        for name in (
            "gsm8k/example_model_solutions",
            "pools/qwen_math_cot_100",
            "pools/llama_math500_n16",
            "math500/test",
        )
    )
    return {
        "GSM8K": [
            (sample["solution"], row["ground_truth"].rpartition("A:")[2])
            for row in gsm8k
            for sample in row.values()
            if isinstance(sample, dict)
        ],
        "Qwen pool": [(text, row["answer"]) for row in qwen for text in row["response"]],
        "Llama pool": [(text, row["answer"]) for row in llama for text in row["completions"]],
        "MATH-500": [(row["solution"], row["answer"]) for row in math500],
    }


def cpu_seconds() -> float:
    """Of this process and its ended children, so that the symbolic process counts, start-up included."""
    return time.process_time() + os.times().children_user + os.times().children_system


def compare_graders(name: str, cases: list[Case]) -> None:
    began = cpu_seconds()
    with Grader(GraderName.MATH) as grader:
        outcomes = Counter(grader.grade(find_final_answer([text], grader.name), answer) for text, answer in cases)
    ours = cpu_seconds() - began

    began = cpu_seconds()
    correct = sum(
        math_verify.verify(math_verify.parse(f"${answer.strip()}$"), math_verify.parse(text)) for text, answer in cases
    )
    theirs = cpu_seconds() - began
    counts = ", ".join(f"{outcomes[outcome]} {outcome}" for outcome in Outcome)
    print(f"{name}: {counts} in {ours:.1f} s. Math-Verify alone: {correct} correct, {theirs / ours:.1f}x the time.")


def show_growth(name: str, unit: str) -> None:
    seconds = []
    for repeats in (10_000, 100_000):
        began = time.process_time()
        split_steps(unit * repeats)
        seconds.append(time.process_time() - began)
    print(f"Splitting {name}: 10x the text takes {seconds[1] / seconds[0]:.1f}x the time.")


def main() -> None:
    logging.disable()
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[2] / "shared/data"
    for name, cases in read_samples(folder).items():
        compare_graders(name, cases)
    show_growth("paragraphs with math", "We expand:\n\n$$a\n\n+ b$$\n\n")
    show_growth("math that is never closed", "\\[ a\n\n")


if __name__ == "__main__":
    main()
