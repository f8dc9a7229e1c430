"""Two MPI ranks against one process that makes the ordinary call, each on one thread."""

import os
import subprocess

import numpy as np

from harness import Case, Row, program, shape_name

# Each use with its title, its shape, and its shape in a quick run.
USES = {
    "linear": ("Least squares", (2_000_000, 64), (4000, 8)),
    "subset": ("Forward selection by BIC", (2_000_000, 64), (4000, 8)),
    "knn": ("k-NN, 4,000 queries", (400_000, 32), (4000, 8)),
    "tuning": ("Tuning a forest, 5 candidates and 10 folds", (5000, 10), (100, 3)),
    "symbolic": ("Symbolic regression, 60 rounds", (2000, 5), (200, 3)),
}


def timed(case, ranks, quick, *arguments):
    """The best time of bench/mpi/ranks.cpp on this machine, and its answer."""
    environment = {**os.environ, "OCKHAM_CASE": str(case.folder), "OMP_NUM_THREADS": "1",
                   "OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
                   "OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,vader",
                   "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
                   "OMPI_MCA_oob_tcp_if_include": "lo"}
    if quick:
        environment |= {"OCKHAM_REPEATS": "1", "OCKHAM_ROUNDS": "2"}
    command = ["mpirun", "--use-hwthread-cpus", "-n", str(ranks), program("ranks"), *arguments]
    return float(subprocess.check_output(command, env=environment)), case.answer("answer")


def run(quick):
    generator = np.random.default_rng(1)
    for use, (title, full, small) in USES.items():
        rows, cols = small if quick else full
        x = generator.normal(size=(rows, cols))
        y = x[:, :8].sum(axis=1) + x[:, 0] * np.sin(x[:, 1]) + generator.normal(size=rows)
        case = Case(x=x, y=y)
        alone, expected = timed(case, 1, quick, use, "alone")
        one, _ = timed(case, 1, quick, use)
        two, answer = timed(case, 2, quick, use)
        assert np.allclose(answer, expected, rtol=0, atol=1e-9), f"{use} differs on two ranks"
        yield Row("Two MPI ranks against one", f"{title}, {shape_name(rows, cols)}", 1, two,
                  {"Without MPI": alone, "One rank": one})
