"""Is a right answer to a function exercise ever rejected? Tries each one on 200 seeds.

python tests/benchmarks/fairness.py [LAB ...]
"""

import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from foldlab.ticks import LABS, cases_for, judge, lab_named, observe, ticks_of
from support.examples import examples_of
from support.solutions import solved_namespace

SEEDS = range(200)


def rejections(lab, tick):
    answers = {"model answer": solved_namespace(lab)[tick.name]} | {
        str(example): example.answer
        for example in examples_of(lab)
        if example.exercise == tick.name and not example.mistake
    }
    started, rejected = time.process_time(), 0
    for seed in SEEDS:
        cases = cases_for(tick, seed)
        for name, answer in answers.items():
            verdict = judge(tick, cases, observe(tick, answer, cases))
            if not verdict.passed:
                rejected += 1
                print(f"  {name}, seed {seed}: {verdict.message}")
    each = 1000 * (time.process_time() - started) / len(SEEDS) / len(answers)
    print(f"{tick.name}: {len(answers)} answers, {rejected} rejections, {each:.0f} ms", flush=True)
    return rejected


if __name__ == "__main__":
    labs = [lab_named(name) for name in sys.argv[1:]] or LABS
    ticks = [(lab, tick) for lab in labs for tick in ticks_of(lab) if tick.kind == "function"]
    sys.exit(sum(rejections(*pair) for pair in ticks) > 0)
