"""Each learner and step of bench/interfaces/, with its peers at the same settings."""

from collections.abc import Callable
from dataclasses import dataclass

import abess
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import HuberRegressor, Lasso, LassoCV, Ridge, RidgeCV, SGDRegressor
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeRegressor

import interface_models as models
from interface_models import Chain, Linear, Scaler, Trees
from interface_tables import NARROW


@dataclass
class Subject:
    name: str
    family: str  # the file in bench/interfaces/
    peers: Callable  # from a Shape to {name: a function that makes an unfitted peer}; the first always counts
    step: bool = False
    kind: str = "numbers"  # of table
    slack: float = 1.02  # how much our test MSE may exceed a peer's, where the answers differ
    rounds: tuple = (0, 0)  # epochs, trees or rounds: usually, and on long tables
    narrower: int = 1  # divides the wide tables' columns, where the cost grows as their square
    heavy: bool = False  # too slow for a second table of a million rows
    long: bool = True  # whether it runs on a million rows at all
    threaded: bool = False  # whether the peers use threads themselves, and so take the folds in turn
    command: tuple = ()  # the same model in `ockham fit`, and a function that makes its peer


SCIKIT = "scikit-learn"
SGD_EPOCHS, TREES, BOOSTS, SEARCH_ROUNDS = (5, 5), (6, 2), (30, 10), (3, 3)


def forest_percent(shape):
    """The rows that a tree draws."""
    return 20 if shape.long else 100


def only(make, name=SCIKIT):
    return lambda shape: {name: make}


def least_squares(alpha=0, scale=False):
    return Linear(Ridge(alpha, solver="cholesky", copy_X=not scale), scale)


def ridge():
    return least_squares(1, True)


def lasso():
    return Linear(Lasso(0.02, precompute=True, copy_X=False))


def huber():
    return Linear(HuberRegressor(epsilon=1.345, alpha=0, tol=1e-3))


def tuned_ridge(alphas=(0.1, 1, 10, 100)):
    return Linear(RidgeCV(alphas))  # leave-one-out in closed form, which is quicker than five folds


def tuned_lasso():
    return Linear(LassoCV(alphas=50, eps=1e-4, precompute=True, copy_X=False))


def polynomial():
    return Chain(Scaler(), Chain(PolynomialFeatures(include_bias=False), least_squares(1e-6)))


def descent(epochs, **options):
    return lambda: Linear(SGDRegressor(penalty=None, max_iter=epochs, tol=None, random_state=1, **options))


def knn(shape):
    kinds = ({"pykdtree": models.PykdNeighbors, "SciPy": models.ScipyNeighbors} if shape.cols == NARROW
             else {"FAISS": models.FaissNeighbors})
    return {name: lambda kind=kind: Chain(Scaler(), kind(shape.threads)) for name, kind in kinds.items()}


def tuned_knn():
    return Chain(Scaler(), GridSearchCV(KNeighborsRegressor(), {"n_neighbors": [1, 3, 5, 9]}))


def forest(shape):
    return {SCIKIT: lambda: Trees(RandomForestRegressor(
        TREES[shape.long], max_features=(shape.cols + 1) // 2, max_samples=forest_percent(shape) / 100,
        n_jobs=shape.threads if shape.rows > 100 else 1, random_state=1))}


def boosting(shape):
    kinds = {"LightGBM": models.LightGbm, "XGBoost": models.XgBoost}
    return {name: lambda kind=kind: kind(BOOSTS[shape.long], shape.threads) for name, kind in kinds.items()}


def selected(shape):
    return {"abess": lambda: Linear(
        abess.LinearRegression(support_size=range(5), ic_type="bic", thread=shape.threads), scale=False)}


def operon(shape):
    return {f"Operon, {count} generations": lambda count=count: models.Operon(count, shape.threads)
            for count in (16, 4)}


def pipeline():
    return Chain(SimpleImputer(), Chain(Scaler(), Chain(PCA(3, svd_solver="covariance_eigh"), ridge())))


def step(name, make, peer=SCIKIT, **options):
    return Subject(name, "steps", only(make, peer), step=True, **options)


SUBJECTS = [
    Subject("least_squares", "linear", only(least_squares), command=("linear", least_squares)),
    Subject("ridge", "linear", only(ridge)),
    Subject("lasso", "linear", only(lasso)),
    Subject("polynomial", "linear", only(polynomial), narrower=3),
    Subject("least_absolute", "robust", only(lambda: Linear(models.Median()), "statsmodels"), heavy=True),
    Subject("huber", "robust", only(huber), heavy=True, command=("robust", huber)),
    Subject("sgd", "sgd", only(descent(SGD_EPOCHS[0])), slack=1.05, rounds=SGD_EPOCHS),
    # Ours keeps a constant step, to follow a change, and so has noise that a decaying step loses.
    Subject("online_sgd", "sgd", only(descent(1, shuffle=False)), slack=1.25),
    Subject("recursive", "sgd", only(lambda: Linear(models.TextbookRecursion(), False), "Eigen"), heavy=True),
    Subject("knn", "neighbors", knn, heavy=True, threaded=True),
    Subject("tuned_knn", "neighbors", only(tuned_knn), slack=1.1, long=False, narrower=3, threaded=True),
    Subject("tree", "trees", only(lambda: Trees(DecisionTreeRegressor(min_samples_leaf=5, random_state=1))),
            slack=1.1, heavy=True),
    Subject("forest", "trees", forest, slack=1.15, rounds=TREES, heavy=True, threaded=True),
    Subject("boosting", "trees", boosting, slack=1.05, rounds=BOOSTS, heavy=True, threaded=True),
    Subject("tuned_ridge", "wrappers", only(tuned_ridge), heavy=True,
            command=("ridge", lambda: tuned_ridge([10.0**power for power in range(-2, 8)]))),
    Subject("tuned_lasso", "wrappers", only(tuned_lasso), heavy=True, command=("lasso", tuned_lasso)),
    Subject("selected", "wrappers", selected, slack=1.05, heavy=True, threaded=True),
    Subject("any_learner", "wrappers", only(ridge)),
    Subject("pipeline", "steps", only(pipeline), kind="gaps"),
    Subject("symbolic", "symbolic", operon, slack=1.25, rounds=SEARCH_ROUNDS, heavy=True, threaded=True),
    Subject("curve_fit", "symbolic", only(models.Decay, "SciPy")),
    step("standardize", StandardScaler),
    step("min_max", MinMaxScaler),
    step("impute_mean", SimpleImputer, kind="gaps"),
    step("impute_median", lambda: SimpleImputer(strategy="median"), kind="gaps", heavy=True),
    step("one_hot", lambda: OneHotEncoder(sparse_output=False), kind="labels", narrower=3, heavy=True),
    step("powers", models.Powers, narrower=3),
    step("basis", models.Terms, "NumPy"),
    step("splines", models.NaturalSplines, "SciPy", narrower=3, heavy=True),
    step("pca", lambda: PCA(2, svd_solver="covariance_eigh")),
]
