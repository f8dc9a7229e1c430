#pragma once

// Cross-validation of linear fits without refitting. For n rows, p terms and k folds, the shortcuts
// are these, and each is much the cheapest for its case.
//
// - `predict_folds` gives each fold the cross products of all rows less those that it tests, and
//   solves them in O(p³). Least squares, ridge and the lasso share it.
// - `leave_one_out` uses the leverages, in O(n p²). With k = n, the solves would take O(n p³).
// - `squared_error` scores a fold from its own cross products. A path of m penalties then needs
//   no second pass and no n × m predictions, but gets no absolute errors either.
// - `SweepOperator` scores a move of subset search in O(p) a fold, with no new solve.

#include <ockham/core/detail/memory.hpp>
#include <ockham/core/folds.hpp>
#include <ockham/detail/linalg/least_squares.hpp>

namespace ockham::detail {

/// Out-of-fold predictions, one column a candidate. Those of the folds in `refits` are not set: the
/// shortcut had too few digits there.
template <Real T>
struct PartialPredictions {
    PartialPredictions(const Folds& folds, Index candidates)
        : predictions(allocate<Eigen::MatrixX<T>>(folds.predictions(), candidates)) {}

    Eigen::MatrixX<T> predictions;
    List<Index> refits;
};

/// Leaves every fold to be refitted.
template <Real T>
PartialPredictions<T> refit_all(const Folds& folds, Index candidates) {
    PartialPredictions<T> none(folds, candidates);
    none.refits = first_indices(folds.size());
    return none;
}

/// The cross products of each fold's training rows, as those of all rows less those it tests.
template <class Number, Real T>
class FoldProducts {
public:
    FoldProducts(const Design<T>& design, const Folds& folds)
        : design_(design), folds_(folds), whole_(design.terms) {
        // The test rows of the first repeat's folds make up the table, so their products add up to
        // the whole's. They are kept if they take no more memory than the data.
        const Index count = folds.first_fold(1), width = whole_.sums.size();
        Index tested = 0;
        for (Index fold = 0; fold < count; ++fold) tested += std::ssize(folds.test(fold));
        if (tested < design.rows || count * width > std::max<Index>(design.rows, 4096)) {
            whole_ = cross_products<Number>(design, design.all());
            return;
        }
        tested_.resize(count);
        parallel_for(count, [&](Index fold) { tested_[fold] = of_test(fold); });
        for (const CrossProducts<Number>& part : tested_) whole_.merge(part);
    }

    const CrossProducts<Number>& whole() const { return whole_; }

    CrossProducts<Number> tested(Index fold) const {
        return fold < tested_.size() ? tested_[fold] : of_test(fold);
    }

    CrossProducts<Number> training(Index fold) const {
        CrossProducts<Number> rest = whole_;
        rest.merge(tested(fold), -1);
        return rest;
    }

private:
    CrossProducts<Number> of_test(Index fold) const {
        return cross_products<Number>(design_, folds_.test(fold));
    }

    const Design<T>& design_;
    const Folds& folds_;
    CrossProducts<Number> whole_;
    List<CrossProducts<Number>> tested_;
};

/// Sets the slope of each level that `training` lacks to the average of its column's levels. That
/// leaves the fit to those rows as it is, and predicts the level as a refitted model would.
template <class Number>
void average_unseen_levels(const CrossProducts<Number>& training, const Frame& frame,
                           double* slopes) {
    for (const auto [first, end] : frame.categories) {
        double average = 0;
        for (Index k = first; k < end; ++k) average += training.share(k, frame) * slopes[k];
        for (Index k = first; k < end; ++k) {
            if (training.lacks_level(k, frame)) slopes[k] = average;
        }
    }
}

/// The linear functions ȳ + (x - x̄)·b, for each column b of `slopes` and the means of `training`.
template <class Number>
Projection through_means(const CrossProducts<Number>& training, const Frame& frame,
                         const Eigen::MatrixXd& slopes) {
    Projection map(training.terms, slopes.cols());
    for (Index j = 0; j <= training.terms; ++j) {
        const double mean = frame.intercept ? static_cast<double>(training.mean(j)) : 0;
        for (Index c = 0; c < slopes.cols(); ++c) {
            if (j < training.terms) map.slope(j, c) = slopes(j, c);
            map.constant(c) += j < training.terms ? -mean * slopes(j, c) : mean;
        }
    }
    return map;
}

/// Σ w e² over the rows of `tested`, for e = y - ȳ - (x - x̄)·slopes with the means of `training`.
/// It is the quadratic form mᵀ G m, where e = m·z. NaN if cancellation leaves it fewer than ten
/// digits.
inline double squared_error(const CrossProducts<double>& tested,
                            const CrossProducts<double>& training, const double* slopes) {
    const Index terms = tested.terms;
    List<double> residual(terms + 2, 1.0);  // as a combination of [terms, target, 1]
    residual[terms + 1] = -training.mean(terms);
    for (Index j = 0; j < terms; ++j) {
        residual[j] = -slopes[j];
        residual[terms + 1] += slopes[j] * training.mean(j);
    }
    double squares = 0, bound = 0;
    for (Index j = 0; j < residual.size(); ++j) {
        const double* sums = tested.sums[j];
        squares += residual[j] * (2 * dot(sums, residual.data(), j) + sums[j] * residual[j]);
        bound += std::abs(residual[j]) * std::sqrt(sums[j]);
    }
    return epsilon * bound * bound <= 1e-10 * squares ? squares : not_a_number;
}

/// Predicts each fold's rows by `fit(fold)`, which has an output in the frame for each candidate. A
/// fold for which that returns nothing is left to be refitted.
template <Real T>
PartialPredictions<T> predict_folds(const Design<T>& design, const Folds& folds, Index candidates,
                                    const std::function<std::optional<Projection>(Index)>& fit) {
    const double centre = design.frame.centre[design.terms],
                 unit = 1 / design.frame.scale[design.terms];
    PartialPredictions<T> shortcut(folds, candidates);
    List<Index> done(folds.size(), 0);
    parallel_for(folds.size(), [&](Index fold) {
        const std::optional<Projection> map = fit(fold);
        if (!map) return;
        done[fold] = 1;
        const Index* slots = folds.slots(fold).data();
        map->apply(design, folds.test(fold), [&](Index i, const double* values) {
            for (Index c = 0; c < candidates; ++c)
                shortcut.predictions(slots[i], c) = static_cast<T>(centre + values[c] * unit);
        });
    });
    for (Index fold = 0; fold < folds.size(); ++fold) {
        if (done[fold] == 0) shortcut.refits.push_back(fold);
    }
    return shortcut;
}

/// Leave-one-out: the fit without row i errs on it by eᵢ / (1 - hᵢ), for its residual eᵢ and
/// leverage hᵢ in the fit to all rows (Allen, 1974). Rows with hᵢ near 1 lose their digits and are
/// refitted. They are few, since the leverages add up to the rank.
template <Real T>
PartialPredictions<T> leave_one_out(const Design<T>& design, const Folds& folds) {
    const Solution fit = solve_least_squares(design);
    const Projection whiten = fit.whitening();
    const double unit = 1 / design.frame.scale[design.terms];
    PartialPredictions<T> shortcut(folds, 1);
    T* predictions = shortcut.predictions.data();
    std::atomic<bool> complete = true;
    parallel_chunks(design.rows, 8 * rows_per_chunk(design.terms), [&](Index begin, Index end) {
        whiten.apply(design, {begin, end}, [&](Index i, const double* values) {
            const Index row = begin + i;
            const double one_less_leverage = 1 - design.weight(row) * fit.unit_leverage(values);
            predictions[row] =
                static_cast<T>(design.y[row] - values[fit.kept_terms()] * unit / one_less_leverage);
            if (one_less_leverage > 1e-3) return;
            predictions[row] = std::numeric_limits<T>::quiet_NaN();
            complete = false;
        });
    });
    for (Index fold = 0; !complete && fold < folds.size(); ++fold) {
        if (std::isnan(predictions[folds.test(fold)[0]])) shortcut.refits.push_back(fold);
    }
    return shortcut;
}

/// Whether `part`, the fit to `training`, has the terms that a refit of those rows would have: the
/// same as `whole`, but for the levels that they lack. Without a column's first level, a refit
/// would leave out the next one.
template <class Number>
bool has_refitted_terms(const Cholesky<Number>& part, const Cholesky<Number>& whole,
                        const CrossProducts<Number>& training, const Frame& frame) {
    Index lost = whole.rank() - part.rank();
    for (const auto [first, end] : frame.categories) {
        double covered = 0;
        for (Index k = first; k < end; ++k) {
            covered += training.share(k, frame);
            lost -= whole.kept(k) && training.lacks_level(k, frame) ? 1 : 0;
        }
        if (frame.intercept && covered > 1 - alias_tolerance) return false;
    }
    for (Index j = 0; j < training.terms; ++j) {
        if (part.kept(j) && !whole.kept(j)) return false;
    }
    return lost == 0;
}

/// Least squares on each fold in one precision; nothing if the whole table needs a higher one.
template <class Number, Real T>
std::optional<PartialPredictions<T>> least_squares_folds(const Design<T>& design,
                                                         const Folds& folds) {
    const Frame& frame = design.frame;
    const FoldProducts<Number, T> products(design, folds);
    const NormalEquations whole(products.whole(), frame, products.whole(), max_prediction_vif);
    if (!whole.accurate_on(design, design.all())) return std::nullopt;
    return predict_folds(design, folds, 1, [&](Index fold) -> std::optional<Projection> {
        const CrossProducts<Number> training = products.training(fold);
        const NormalEquations part(training, frame, products.whole(), max_prediction_vif);
        if (!part.well_conditioned() ||
            !has_refitted_terms(part.factor(), whole.factor(), training, frame))
            return std::nullopt;
        Eigen::MatrixXd slopes(design.terms, 1);
        for (Index j = 0; j < design.terms; ++j)
            slopes(j, 0) = static_cast<double>(part.factor().slope(j));
        average_unseen_levels(training, frame, slopes.data());
        return through_means(training, frame, slopes);
    });
}

/// The out-of-fold predictions of least squares, for folds that train on all they do not test.
template <Real T>
PartialPredictions<T> least_squares_out_of_fold(const Design<T>& design, const Folds& folds) {
    if (design.terms >= design.rows) return refit_all<T>(folds, 1);
    if (folds.is_leave_one_out()) return leave_one_out(design, folds);
    return with_enough_digits(
        [&]<class Number>(Number) { return least_squares_folds<Number>(design, folds); });
}

}  // namespace ockham::detail
