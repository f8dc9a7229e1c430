"""The same random expressions through our `predict`, our search's evaluator and Operon's."""

import numpy as np
import pyoperon as op

from harness import THREADS, Case, Row, best_time, shape_name

TITLES = {"predict": "Predicting with 512 formulas", "evaluate": "The search's inner evaluator, on 512 formulas"}
BINARY = {"+": op.Node.Add, "-": op.Node.Sub, "*": op.Node.Mul, "/": op.Node.Div}
UNARY = {"exp": op.Node.Exp, "log": op.Node.Log, "sin": op.Node.Sin, "cos": op.Node.Cos, "tanh": op.Node.Tanh,
         "sqrt": op.Node.Sqrt}


def draw(leaves, unary_share, variables, generator, may_be_number=False):
    """A tree as text and as Operon's nodes, which list the second operand first."""
    if leaves == 1 and may_be_number and generator.random() < 0.4:
        value = float(np.float32(generator.uniform(0.5, 2)))
        return repr(value), [op.Node.Constant(value)]
    if leaves == 1:
        j = generator.integers(len(variables))
        node = op.Node(op.NodeType.Variable)
        node.HashValue, node.Value = variables[j].Hash, 1
        text, nodes = f"x{j}", [node]
    else:
        sign, first = generator.choice(list(BINARY)), generator.integers(1, leaves)
        a, a_nodes = draw(first, unary_share, variables, generator)
        b, b_nodes = draw(leaves - first, unary_share, variables, generator, True)
        text, nodes = f"({a} {sign} {b})", b_nodes + a_nodes + [BINARY[sign]()]
    if generator.random() < unary_share:
        name = generator.choice(list(UNARY))
        return f"{name}({text})", nodes + [UNARY[name]()]
    return text, nodes


def run(quick):
    generator = np.random.default_rng(11)
    for rows in [1000] if quick else [10_000, 100_000]:
        x = generator.uniform(0.5, 2, (rows, 10)).astype(np.float32)
        by_column = np.asfortranarray(x)  # Operon borrows it
        data = op.Dataset(by_column)
        variables = sorted(data.Variables, key=lambda variable: variable.Index)
        for kind, share in (("arithmetic", 0), ("with functions", 0.2)):
            texts, nodes = zip(*(draw(generator.integers(5, 26), share, variables, generator) for _ in range(512)))
            trees = [op.Tree(each).UpdateNodes() for each in nodes]
            theirs = np.zeros(len(trees) * rows, np.float32)
            case = Case(x=x)
            (case.folder / "formulas").write_text("\n".join(texts))
            for threads in THREADS:
                peer, _ = best_time(lambda: op.EvaluateTrees(trees, data, op.Range(0, rows), theirs, threads), threads)
                finite = np.isfinite(theirs)
                for benchmark, title in TITLES.items():
                    ours = case.ours("symbolic", benchmark, threads)
                    assert np.isclose(case.answer("values").ravel()[finite], theirs[finite], 1e-3, 1e-5).mean() > 0.98
                    rate = sum(map(len, nodes)) * rows / ours
                    yield Row(title, f"{shape_name(rows, 10)}, {kind}", threads, ours,
                              {"Operon": peer}, {"Our nodes a second": f"{rate / 1e9:.1f}G"})
