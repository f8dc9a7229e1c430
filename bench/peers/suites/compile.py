"""The time that g++ takes on the README's first example, beside mlpack, and on some headers alone."""

import math
import os
import re
import subprocess
import tempfile
from pathlib import Path

from harness import BUILD, CONDA, ROOT, Row, Tally, best_time
from report import duration

SOURCES = ROOT / "bench/peers/native/compile"
INCLUDE = Path(os.environ.get("OCKHAM_INCLUDE", ROOT / "include"))
MLPACK = ["-isystem", CONDA / "include", "-DARMA_DONT_USE_WRAPPER"]
BLAS = [CONDA / "lib/libopenblas.so", f"-Wl,-rpath,{CONDA}/lib"]


def compile_time(text, paths, target, quick):
    """Seconds from source to object: the better of two runs, unless one takes ten seconds."""
    command = ["g++", "-std=c++20", "-O0" if quick else "-O2", "-fopenmp", *paths, "-xc++", "-c", "-", "-o", target]

    def once():
        return best_time(lambda: subprocess.run(command, input=text, text=True, check=True), seconds=0)[0]

    first = once()
    return first if quick or first > 10 else min(first, once())


def printed_rmse(target, libraries=()):
    """Links and runs a program, whose last word is a cross-validated RMSE."""
    program = target.with_suffix("")
    subprocess.run(["g++", "-fopenmp", target, *libraries, "-o", program], check=True)
    return float(subprocess.check_output([program], cwd=ROOT).split()[-1])


def with_only(methods, text):
    headers = ["core", *(f"methods/{method}" for method in methods)]
    return text.replace("#include <mlpack.hpp>", "\n".join(f"#include <mlpack/{name}.hpp>" for name in headers))


def run(quick):
    eigen = subprocess.check_output(["pkg-config", "--cflags", "eigen3"], text=True).split()
    paths = [f"-I{INCLUDE}", *eigen]
    readme = re.search(r"```cpp\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    programs = [
        ("The README's first example", readme, "readme_mlpack.cpp", ["linear_regression"]),
        ("With tuned k-NN, and all of `ockham.hpp`", (SOURCES / "neighbors_ockham.cpp").read_text(),
         "neighbors_mlpack.cpp", ["linear_regression", "neighbor_search"])]
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:
        target = Path(folder) / "program.o"
        for name, text, peer_file, methods in programs:
            ours, our_error = compile_time(text, paths, target, quick), printed_rmse(target)
            peer_text = (SOURCES / peer_file).read_text()
            times = {"mlpack, only the headers needed": compile_time(with_only(methods, peer_text), MLPACK, target, quick)}
            if not quick:
                times["mlpack.hpp"] = compile_time(peer_text, MLPACK, target, quick)
            peer_error = printed_rmse(target, BLAS)
            # The folds differ, and so does the use of `origin`.
            assert math.isclose(our_error, peer_error, rel_tol=0.1), f"{name}: RMSE {our_error} and {peer_error}"
            yield Row("Compiling a program", name, 1, ours, times)

        eigen_alone = compile_time("#include <Eigen/Core>\n", paths, target, quick)
        everyday = (ROOT / "tests/consumer/everyday.cpp").read_text()
        compiled = compile_time(everyday, [*paths, "-DOCKHAM_COMPILED"], target, quick)
        yield Tally("With `ockham::compiled`", "CSV, least squares, k-NN and boosting, with all of `ockham.hpp`",
                    {"Time": duration(compiled), "Times `Eigen/Core`'s": f"{compiled / eigen_alone:.1f}",
                     "mlpack's time for the second program above": duration(min(times.values()))})
        yield Tally("Including one header", "`Eigen/Core`", {"Time": duration(eigen_alone), "Beyond Eigen's": ""})
        for header in ["core.hpp"] if quick else ["core.hpp", "linear.hpp", "io.hpp"]:
            seconds = compile_time(f"#include <ockham/{header}>\n", paths, target, quick)
            yield Tally("Including one header", f"`ockham/{header}`",
                        {"Time": duration(seconds), "Beyond Eigen's": f"{seconds - eigen_alone:.2f} s"})
