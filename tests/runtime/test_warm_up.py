"""After the warm-up, no click waits for numba."""

import subprocess
import sys

from tests.samples import ROOT

# In a process of its own, where no other test has compiled anything.
VISIT = """
import numpy as np

from cfcore import MF, Moment, Replay
from cfcore.fast import compiler
from cfcore.methods.factors import als, epochs, experiments, sgd
from cfui.runtime.warm_up import compile_all
from tests.samples import film_club, random_mf, random_ratings

def compiled():
    kernels = als.solve_users, epochs.shuffle_each_user, *sgd.EPOCHS.values()
    return [len(kernel.for_size(10**6).signatures) for kernel in kernels]

compile_all()
compiler.all_compiled.set()
before, random, large = compiled(), np.random.RandomState(0), random_ratings(0, 300, 200, 30_000)
for n in range(40):
    spec = random_mf(random, order=["rows", "shuffled"][n % 2], factors=[1, 2, 20][n % 3], learning_rate=0.001)
    spec.fit(large)
    replay, moment = Replay(spec, film_club()), Moment(0, 3 + n % 8)
    update = replay.last_update(moment)
    if spec.factors == 2:
        experiments.landscape(replay, moment, update)
    if spec.folds_in:
        replay.model_at(moment).fold_in([0, 1], [5, 1])
assert compiled() == before, (before, compiled())
"""


def test_training_stepping_and_folding_in_compile_nothing_more():
    ran = subprocess.run([sys.executable, "-c", VISIT], cwd=ROOT, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr[-3000:]
