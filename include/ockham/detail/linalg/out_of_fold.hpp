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

/// Visits the test rows of the first `count` folds in nearly the order of the table.
///
/// A fold's rows are scattered, and fetching a short row costs more than its arithmetic. So the
/// table is read in consecutive chunks, and every fold takes its rows of a chunk while that is in
/// the cache.
template <Real T>
class FoldTraversal {
public:
    FoldTraversal(const Design<T>& design, const Folds& folds, Index count)
        : design_(design), folds_(folds), count_(count), chunk_(count * 8 * Block::height) {}

    /// Whether the rows are short and many, and the folds few.
    bool pays() const { return design_.terms <= 64 && count_ <= 32 && design_.rows >= 4 * chunk_; }
    /// The parts of the table that threads take.
    Index shares() const { return std::min<Index>(8, design_.rows / chunk_); }

    /// Calls `visit(share, fold, first, rows)`, where `rows` are the fold's from position `first`.
    void run(const std::function<void(Index, Index, Index, const RowSet&)>& visit) const {
        parallel_for(shares(), [&](Index share) {
            const Index last = design_.rows * (share + 1) / shares();
            for (Index begin = design_.rows * share / shares(); begin < last; begin += chunk_) {
                const Index end = std::min(last, begin + chunk_);
                for (Index i = begin * design_.terms; i < end * design_.terms;
                     i += 64 / Index{sizeof(T)}) {
                    prefetch_to_l2(design_.x + i);
                }
                for (Index fold = 0; fold < count_; ++fold) {
                    const std::span<const Index> tested = folds_.test(fold);
                    const auto from = std::ranges::lower_bound(tested, begin);
                    const std::span<const Index> rows(from, std::ranges::lower_bound(tested, end));
                    visit(share, fold, from - tested.begin(), rows);
                }
            }
        });
    }

private:
    const Design<T>& design_;
    const Folds& folds_;
    Index count_;
    Index chunk_;
};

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
        if (const FoldTraversal traversal(design, folds, count); traversal.pays()) {
            tested_ = List<CrossProducts<Number>>(traversal.shares() * count, whole_);
            traversal.run([&](Index share, Index fold, Index /*first*/, const RowSet& rows) {
                add_rows(tested_[share * count + fold], design, rows);
            });
            for (Index i = count; i < tested_.size(); ++i) tested_[i % count].merge(tested_[i]);
            tested_.erase(tested_.begin() + count, tested_.end());
        } else {
            tested_ = List<CrossProducts<Number>>(count);
            parallel_for(count, [&](Index fold) { tested_[fold] = of_test(fold); });
        }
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
    const auto predict = [&](const Projection& map, Index fold, Index first, const RowSet& rows) {
        const Index* slots = folds.slots(fold).data() + first;
        map.apply(design, rows, [&](Index i, const double* values) {
            for (Index c = 0; c < candidates; ++c) {
                shortcut.predictions(slots[i], c) = static_cast<T>(centre + values[c] * unit);
            }
        });
    };
    const FoldTraversal traversal(design, folds, folds.size());
    List<std::optional<Projection>> kept(traversal.pays() ? folds.size() : 0);
    parallel_for(folds.size(), [&](Index fold) {
        std::optional<Projection> map = fit(fold);
        if (!map) return;
        done[fold] = 1;
        if (kept.empty()) return predict(*map, fold, 0, folds.test(fold));
        kept[fold] = std::move(map);
    });
    if (!kept.empty()) {
        traversal.run([&](Index /*share*/, Index fold, Index first, const RowSet& rows) {
            if (kept[fold]) predict(*kept[fold], fold, first, rows);
        });
    }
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
    const Projection whiten = fit.projection();
    const double unit = 1 / design.frame.scale[design.terms];
    PartialPredictions<T> shortcut(folds, 1);
    T* predictions = shortcut.predictions.data();
    std::atomic<bool> complete = true;
    parallel_chunks(design.rows, 8 * rows_per_chunk(design.terms), [&](Index begin, Index end) {
        whiten.apply(design, {begin, end}, [&](Index i, const double* values) {
            const Index row = begin + i;
            const double one_less_leverage = 1 - design.weight(row) * fit.unit_leverage(values);
            predictions[row] =
                static_cast<T>(design.y[row] - values[design.terms] * unit / one_less_leverage);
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

/// Least squares on each fold in one precision; nothing if the whole table needs a higher one.
/// A fold that loses a term, as one without some level does, is left to be refitted.
template <class Number, Real T>
std::optional<PartialPredictions<T>> least_squares_folds(const Design<T>& design,
                                                         const Folds& folds) {
    const FoldProducts<Number, T> products(design, folds);
    const NormalEquations whole(products.whole(), design.frame, products.whole());
    if (!whole.accurate()) return std::nullopt;
    return predict_folds(design, folds, 1, [&](Index fold) -> std::optional<Projection> {
        const CrossProducts<Number> training = products.training(fold);
        const NormalEquations part(training, design.frame, products.whole());
        if (!part.accurate()) return std::nullopt;
        Eigen::MatrixXd slopes(design.terms, 1);
        for (Index j = 0; j < design.terms; ++j) {
            if (part.factor().kept(j) != whole.factor().kept(j)) return std::nullopt;
            slopes(j, 0) = static_cast<double>(part.factor().slope(j));
        }
        return through_means(training, design.frame, slopes);
    });
}

/// The out-of-fold predictions of least squares, for folds that train on all they do not test.
template <Real T>
PartialPredictions<T> least_squares_out_of_fold(const Design<T>& design, const Folds& folds) {
    if (folds.is_leave_one_out()) return leave_one_out(design, folds);
    return with_enough_digits(
        [&]<class Number>(Number) { return least_squares_folds<Number>(design, folds); });
}

}  // namespace ockham::detail
