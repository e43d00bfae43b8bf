"""scikit-learn's ways of giving seeds and threads."""

import numpy as np
from joblib import effective_n_jobs
from sklearn.utils import check_random_state

RandomState = int | np.random.RandomState | None


def seed_of(random_state: RandomState) -> int:
    """A number is passed on as it is, so that it gives what the command's `--seed` gives."""
    drawn = check_random_state(random_state).randint(2**31 - 1)
    return int(random_state if isinstance(random_state, int | np.integer) else drawn)


def threads_of(n_jobs: int | None) -> int:
    return int(effective_n_jobs(n_jobs))
