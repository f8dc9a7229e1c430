#pragma once

#include <ockham/core/detail/equal_rows.hpp>
#include <ockham/core/random.hpp>
#include <ockham/linear/factor.hpp>
#include <ockham/stats/metrics.hpp>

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
    std::vector<std::uint64_t> keys(const Dataset<T>& data) const {
        detail::require(data.groups().empty() && data.times().empty(),
                        "a chunk's groups and times say nothing of the other chunks: name the "
                        "columns in HashedFolds.group, or give each row's fold");
        detail::List<Index> columns = detail::first_indices(group.empty() ? data.cols() : 0);
        for (const std::string& name : group) columns.push_back(data.schema().find(name));
        detail::List<detail::List<std::uint64_t>> labels(data.cols());
        for (const Index j : columns) {
            for (const std::string& label : data.schema().column(j).levels) {
                std::uint64_t hash = 0;
                for (const char c : label) hash = Random(hash, static_cast<std::uint8_t>(c)).bits();
                labels[j].push_back(hash);
            }
        }
        detail::List<std::uint64_t> hashes(data.rows());
        detail::parallel_chunks(data.rows(), 4096, [&](Index begin, Index end) {
            for (Index i = begin; i < end; ++i) {
                std::uint64_t hash = group.empty() ? detail::cell_bits(data.target()[i]) : 0;
                for (const Index j : columns) {
                    const double cell = data.features()(i, j);
                    const bool number = labels[j].empty() || std::isnan(cell);
                    const std::uint64_t key =
                        number ? detail::cell_bits(cell) : labels[j][static_cast<Index>(cell)];
                    hash = detail::extend_hash(hash, key);
                }
                hashes[i] = hash;
            }
        });
        return hashes;
    }
};

/// The errors of a cross-validation, for each fold that has rows.
struct FoldErrors {
    /// Σ weight × error², and Σ weight.
    Eigen::ArrayXd squares = {};
    Eigen::ArrayXd weights = {};

    /// The mean squared error, pooled over the folds.
    double mse() const { return squares.sum() / weights.sum(); }
    /// Its root, in the target's units.
    double rmse() const { return std::sqrt(mse()); }

    /// The standard error of `mse`, by the jackknife over folds.
    double standard_error() const {
        const Eigen::ArrayXd without = (squares.sum() - squares) / (weights.sum() - weights);
        return std::sqrt(
            detail::jackknife_variance({without.data(), without.data() + without.size()}));
    }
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
    LinearFactor<T> training(Index fold) const {
        LinearFactor<T> rest(parts_[0].options());
        for (Index f = 0; f < size(); ++f) {
            if (f != fold) rest.merge(parts_[f]);
        }
        return rest;
    }
    /// All rows.
    LinearFactor<T> whole() const { return training(-1); }

    /// Adds rows to the folds that the rule gives them.
    void add(const Dataset<T>& chunk) { add(chunk, rule_.assign(chunk)); }

    /// Adds each row to the fold of your choice.
    void add(const Dataset<T>& chunk, const std::vector<Index>& fold_of_row) {
        detail::require(std::ssize(fold_of_row) == chunk.rows(), "there are ", fold_of_row.size(),
                        " folds for ", chunk.rows(), " rows");
        detail::List<detail::List<Index>> rows(size());
        for (Index i = 0; const Index fold : fold_of_row) {
            detail::require(fold >= 0 && fold < size(), "the fold of row ", i, " is ", fold,
                            ", but must be from 0 to ", size() - 1);
            rows[fold].push_back(i++);
        }
        detail::List<LinearFactor<T>> grown = parts_;
        parallel_for(size(), [&](Index f) { grown[f].add(chunk.select_rows(rows[f])); });
        parts_ = std::move(grown);
    }

    /// Adds the rows of `other`, fold by fold. Both should have the same rule.
    void merge(const FoldFactors& other) {
        detail::require(size() == other.size(), "factors of ", size(), " and of ", other.size(),
                        " folds cannot merge");
        for (Index f = 0; f < size(); ++f) parts_[f].merge(other.parts_[f]);
    }

    /// The same folds with some of the columns.
    FoldFactors select_columns(const std::vector<Index>& columns) const {
        FoldFactors part(rule_, parts_[0].options());
        for (const Index f : used()) part.parts_[f] = parts_[f].select_columns(columns);
        return part;
    }

    /// The folds that have rows; an error unless there are two.
    std::vector<Index> used() const {
        std::vector<Index> found;
        for (Index f = 0; f < size(); ++f) {
            if (parts_[f].rows() > 0) found.push_back(f);
        }
        detail::require(found.size() >= 2, "only ", found.size(), " of the ", size(),
                        " folds has rows, but cross-validation needs 2: there are too few groups");
        return found;
    }

    /// The errors of `LeastSquares`, `Ridge` or `Polynomial`, refitted without each fold.
    template <class L>
        requires requires(const LinearFactor<T>& factor, const L& given) { factor.fit(given); }
    FoldErrors cross_validate(const L& learner) const {
        return errors_of(
            1, [&](const LinearFactor<T>& rest) { return std::vector{rest.fit(learner)}; })[0];
    }

    /// The errors of ridge regression for each penalty.
    std::vector<FoldErrors> cross_validate_ridge(const std::vector<double>& penalties) const {
        return errors_of(std::ssize(penalties),
                         [&](const LinearFactor<T>& rest) { return rest.ridge_path(penalties); });
    }

    /// As for `LinearFactor`, with the rule.
    std::string to_bytes() const {
        detail::ByteWriter out;
        out.put(&rule_.seed, 1);
        out.put(Index{std::ssize(rule_.group)});
        for (const std::string& name : rule_.group) out.put(name);
        out.put(size());
        for (const LinearFactor<T>& part : parts_) out.put(part.to_bytes());
        return std::move(out).finish();
    }

    /// Reads what `to_bytes` wrote.
    static FoldFactors from_bytes(std::string_view bytes) {
        detail::ByteReader in(bytes);
        HashedFolds rule{.seed = in.take<std::uint64_t>()};
        for (Index left = in.count(); left > 0; --left) rule.group.push_back(in.text());
        rule.folds = in.count();
        FoldFactors factors(std::move(rule));
        for (LinearFactor<T>& part : factors.parts_) part = LinearFactor<T>::from_bytes(in.text());
        in.finish();
        return factors;
    }

private:
    /// `fit_all(training rows)` returns `count` models.
    template <class FitAll>
    std::vector<FoldErrors> errors_of(Index count, const FitAll& fit_all) const {
        const detail::List<Index> folds = used();
        const Eigen::ArrayXd zeros = Eigen::ArrayXd::Zero(folds.size());
        detail::List<FoldErrors> errors(count, {zeros, zeros});
        parallel_for(folds.size(), [&](Index k) {
            const LinearFactor<T>& test = parts_[folds[k]];
            for (Index c = 0; const auto& model : fit_all(training(folds[k]))) {
                errors[c].squares[k] = test.squared_error(model);
                errors[c++].weights[k] = test.summary().weight;
            }
        });
        return errors;
    }

    HashedFolds rule_;
    detail::List<LinearFactor<T>> parts_;
};

}  // namespace ockham
