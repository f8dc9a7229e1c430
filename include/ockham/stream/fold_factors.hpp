#pragma once

#include <ockham/core/random.hpp>
#include <ockham/stream/factor.hpp>

namespace ockham {

/// Folds that each row finds from its own cells, so that they do not depend on how a table is cut
/// into chunks or spread over machines. Their sizes are equal only on average.
struct HashedFolds {
    Index folds = 5;
    /// Rows that agree in these columns share a fold. Without any, rows that agree in all do.
    std::vector<std::string> group = {};
    std::uint64_t seed = 0;

    /// Refuses a number of folds that is out of range.
    void require_valid() const {
        detail::require(folds >= 2 && folds <= 1000, "HashedFolds.folds is ", folds,
                        ", but must be from 2 to 1000");
    }

    /// The fold of each row.
    template <Real T>
    std::vector<Index> assign(const Dataset<T>& data) const {
        require_valid();
        detail::List<Index> chosen;
        chosen.reserve(data.rows());
        for (const std::uint64_t key : keys(data)) chosen.push_back(fold_of(key));
        return chosen;
    }

    /// The fold of the rows that have this key.
    Index fold_of(std::uint64_t key) const { return Random(seed, key).below(folds); }

    /// A hash of each row, which is the same for rows that must share a fold.
    template <Real T>
    std::vector<std::uint64_t> keys(const Dataset<T>& data) const;
};

/// The errors of a cross-validation, for each fold that has rows.
struct FoldErrors {
    /// Σ weight × error², and Σ weight.
    Eigen::ArrayXd squares = {};
    Eigen::ArrayXd weights = {};

    /// The mean squared error, pooled over the folds.
    double mse() const;
    /// Its root, in the target's units.
    double rmse() const { return std::sqrt(mse()); }

    /// The standard error of `mse`, by the jackknife over folds.
    double standard_error() const;
};

/// One factor for each fold, which give k-fold errors with no second pass over the rows. The
/// shortcuts of `cross_validate` need all rows at once, in one frame and with one set of levels;
/// these parts each have their own, and so can be built from chunks or on other machines.
template <Real T = double>
class FoldFactors {
public:
    /// Starts with no rows.
    explicit FoldFactors(HashedFolds rule = {}, FactorOptions richest = {})
        : rule_(std::move(rule)) {
        rule_.require_valid();
        parts_.assign(static_cast<std::size_t>(rule_.folds), LinearFactor<T>(richest));
    }

    /// The number of folds.
    Index size() const { return parts_.size(); }
    /// The rows that a fold tests.
    const LinearFactor<T>& tested(Index fold) const {
        return parts_.at(static_cast<std::size_t>(fold));
    }
    /// The rows of the other folds.
    LinearFactor<T> training(Index fold) const;
    /// All rows.
    LinearFactor<T> whole() const { return training(-1); }

    /// Adds rows to the folds that the rule gives them.
    void add(const Dataset<T>& chunk) { add(chunk, rule_.assign(chunk)); }

    /// Adds each row to the fold of your choice.
    void add(const Dataset<T>& chunk, const std::vector<Index>& fold_of_row);

    /// Adds the rows of `other`, fold by fold. Both should have the same rule.
    void merge(const FoldFactors& other) {
        detail::require(size() == other.size(), "factors of ", size(), " and of ", other.size(),
                        " folds cannot merge");
        for (Index f = 0; f < size(); ++f) parts_[f].merge(other.parts_[f]);
    }

    /// The same folds with some of the columns.
    FoldFactors select_columns(const std::vector<Index>& columns) const;

    /// The folds that have rows; an error unless there are two.
    std::vector<Index> used() const;

    /// The errors of `LeastSquares`, `Ridge` or `Polynomial`, refitted without each fold.
    template <class L>
        requires requires(const LinearFactor<T>& factor, const L& given) { factor.fit(given); }
    FoldErrors cross_validate(const L& learner) const {
        return errors_of(1, [&](const LinearFactor<T>& rest, const LinearFactor<T>& test) {
            return std::vector{test.squared_error(rest.fit(learner))};
        })[0];
    }

    /// The errors of ridge regression for each penalty.
    std::vector<FoldErrors> cross_validate_ridge(const std::vector<double>& penalties) const;

    /// As for `LinearFactor`, with the rule.
    std::string to_bytes() const;

    /// Reads what `to_bytes` wrote.
    static FoldFactors from_bytes(std::string_view bytes);

private:
    /// The squared error on `test` of each of some models that are fitted to `rest`.
    using Squares = std::function<std::vector<double>(const LinearFactor<T>& rest,
                                                      const LinearFactor<T>& test)>;

    std::vector<FoldErrors> errors_of(Index models, const Squares& squares) const;

    HashedFolds rule_;
    detail::List<LinearFactor<T>> parts_;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/stream/detail/fold_errors.hpp>
#endif
