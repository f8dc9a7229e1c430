#pragma once

#include <ockham/core/detail/equal_rows.hpp>
#include <ockham/stats/metrics.hpp>
#include <ockham/stream/detail/factor_bytes.hpp>
#include <ockham/stream/fold_factors.hpp>

namespace ockham {

template <Real T>
std::vector<std::uint64_t> HashedFolds::keys(const Dataset<T>& data) const {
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

OCKHAM_INLINE double FoldErrors::mse() const { return squares.sum() / weights.sum(); }

OCKHAM_INLINE double FoldErrors::standard_error() const {
    const Eigen::ArrayXd without = (squares.sum() - squares) / (weights.sum() - weights);
    return std::sqrt(detail::jackknife_variance({without.data(), without.data() + without.size()}));
}

template <Real T>
LinearFactor<T> FoldFactors<T>::training(Index fold) const {
    LinearFactor<T> rest(parts_[0].options());
    for (Index f = 0; f < size(); ++f) {
        if (f != fold) rest.merge(parts_[f]);
    }
    return rest;
}

template <Real T>
void FoldFactors<T>::add(const Dataset<T>& chunk, const std::vector<Index>& fold_of_row) {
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

template <Real T>
FoldFactors<T> FoldFactors<T>::select_columns(const std::vector<Index>& columns) const {
    FoldFactors part(rule_, parts_[0].options());
    for (const Index f : used()) part.parts_[f] = parts_[f].select_columns(columns);
    return part;
}

template <Real T>
std::vector<Index> FoldFactors<T>::used() const {
    std::vector<Index> found;
    for (Index f = 0; f < size(); ++f) {
        if (parts_[f].rows() > 0) found.push_back(f);
    }
    detail::require(found.size() >= 2, "only ", found.size(), " of the ", size(),
                    " folds has rows, but cross-validation needs 2: there are too few groups");
    return found;
}

template <Real T>
std::vector<FoldErrors> FoldFactors<T>::cross_validate_ridge(
    const std::vector<double>& penalties) const {
    return errors_of(std::ssize(penalties),
                     [&](const LinearFactor<T>& rest, const LinearFactor<T>& test) {
                         std::vector<double> squares;
                         for (const PenalizedModel<T>& model : rest.ridge_path(penalties))
                             squares.push_back(test.squared_error(model));
                         return squares;
                     });
}

template <Real T>
std::string FoldFactors<T>::to_bytes() const {
    detail::ByteWriter out;
    out.put(&rule_.seed, 1);
    out.put(Index{std::ssize(rule_.group)});
    for (const std::string& name : rule_.group) out.put(name);
    out.put(size());
    for (const LinearFactor<T>& part : parts_) out.put(part.to_bytes());
    return std::move(out).finish();
}

template <Real T>
FoldFactors<T> FoldFactors<T>::from_bytes(std::string_view bytes) {
    detail::ByteReader in(bytes);
    HashedFolds rule{.seed = in.take<std::uint64_t>()};
    for (Index left = in.count(); left > 0; --left) rule.group.push_back(in.text());
    rule.folds = in.count();
    FoldFactors factors(std::move(rule));
    for (LinearFactor<T>& part : factors.parts_) part = LinearFactor<T>::from_bytes(in.text());
    in.finish();
    return factors;
}

template <Real T>
std::vector<FoldErrors> FoldFactors<T>::errors_of(Index models, const Squares& squares) const {
    const detail::List<Index> folds = used();
    const Eigen::ArrayXd zeros = Eigen::ArrayXd::Zero(folds.size());
    detail::List<FoldErrors> errors(models, {zeros, zeros});
    parallel_for(folds.size(), [&](Index k) {
        const LinearFactor<T>& test = parts_[folds[k]];
        for (Index c = 0; const double sum : squares(training(folds[k]), test)) {
            errors[c].squares[k] = sum;
            errors[c++].weights[k] = test.summary().weight;
        }
    });
    return errors;
}

}  // namespace ockham
