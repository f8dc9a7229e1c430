#pragma once

// Tables with many labels, on the sparse kernel.

#include <ockham/core/detail/text.hpp>
#include <ockham/linear/detail/sparse_table.hpp>
#include <ockham/linear/sgd.hpp>

namespace ockham::detail {

/// Whether the learner has a penalty that only the sparse kernel applies.
inline bool needs_sparse_kernel(const Sgd& learner) {
    return learner.l1 > 0 || (learner.penalty > 0 && !learner.standardize);
}

/// That kernel takes several times as long for an entry as the
/// dense ones, so otherwise it pays where most indicators are 0. A user's own step or batch keeps
/// its meaning for standardised rows.
inline bool takes_sparse_kernel(const Sgd& learner, const Schema& columns) {
    return needs_sparse_kernel(learner) ||
           (!learner.step && !learner.batch &&
            encoded_width(columns) >= 3 * static_cast<double>(columns.size()) + 16);
}

/// The slopes of `model` for the outputs of `encoding`, matched by name; 0 for those that it lacks.
template <Real T>
List<double> slopes_by_name(const LinearModel<T>& model, const OneHotModel<T>& encoding) {
    TextNumbers terms;
    for (Index k = 0; const Column& term : model.encoding().output_schema().columns())
        terms.emplace(term.name, k++);
    List<double> slopes;
    for (const Column& term : encoding.output_schema().columns()) {
        const auto found = terms.find(term.name);
        slopes.push_back(found != terms.end() ? model.coefficients()[found->second] : 0);
    }
    return slopes;
}

/// The same function without each column's first indicator, which is 1 less the sum of the others.
template <Real T>
typename LinearModel<T>::Parts without_first_levels(const typename LinearModel<T>::Parts& all,
                                                    const OneHotModel<T>& encoding, Index terms) {
    typename LinearModel<T>::Parts parts{Eigen::VectorXd(terms), 0, Eigen::VectorXd(terms),
                                         all.level};
    for (Index j = 0, term = 0; j < encoding.schema().size(); ++j) {
        Index k = encoding.first_output(j);
        double first = 0;
        if (encoding.level(k) >= 0) {
            first = all.slopes[k];
            parts.level += first * (1 - all.centre[k++]);
        }
        for (; k < encoding.first_output(j + 1); ++k, ++term) {
            parts.slopes[term] = all.slopes[k] - first;
            parts.centre[term] = all.centre[k];
            parts.level -= first * all.centre[k];
        }
    }
    return parts;
}

/// Fits training rows with one entry for each cell, zeros too, so that every numeric column is
/// centred and a shift changes nothing. Every level has an indicator during the descent:
/// without a rare one, the others would be nearly collinear with the intercept.
template <Real T>
SgdModel<T> fit_as_sparse(const Sgd& learner, const Dataset<T>& data, const LinearModel<T>* start) {
    const OneHotModel<T> encoding = OneHot{}.fit(data);
    const Index terms = encoding.output_schema().size(), cols = data.cols();
    require(data.features().size() <= INT32_MAX, "the table has ", data.features().size(),
            " cells, but with many labels, l1 or standardize = false Sgd takes at most ",
            INT32_MAX);
    List<List<int>> term_of_level(cols);
    for (Index j = 0; j < cols; ++j) {
        term_of_level[j].resize(data.schema().column(j).level_count());
        for (Index k = encoding.first_output(j); k < encoding.first_output(j + 1); ++k) {
            if (encoding.level(k) >= 0) term_of_level[j][encoding.level(k)] = static_cast<int>(k);
        }
    }
    List<int> starts(1, 0), columns;
    List<T> values;
    columns.reserve(data.features().size());
    values.reserve(data.features().size());
    for (Index i = 0; i < data.rows(); ++i) {
        for (Index j = 0; j < cols; ++j) {
            const T cell = data.features()(i, j);
            const bool numeric = term_of_level[j].empty();
            columns.push_back(numeric ? static_cast<int>(encoding.first_output(j))
                                      : term_of_level[j][static_cast<Index>(cell)]);
            values.push_back(numeric ? cell : 1);
        }
        starts.push_back(static_cast<int>(values.size()));
    }

    std::optional<SparseStart> warm;
    if (start != nullptr) {
        warm = {[slopes = slopes_by_name(*start, encoding)](Index k) { return slopes[k]; },
                data.with_target(start->predict(data)).target_summary().mean};
    }
    SparseFit fit =
        descend_sparse<T>(learner, {data, terms, starts.data(), columns.data(), values.data()},
                          warm ? &*warm : nullptr);
    typename LinearModel<T>::Parts parts{Eigen::VectorXd::Zero(terms), 0,
                                         Eigen::VectorXd::Zero(terms), fit.level};
    for (Index c = 0; c < fit.columns.size(); ++c) {
        parts.slopes[fit.columns[c]] = fit.slopes[c];
        parts.centre[fit.columns[c]] = fit.centres[c];
    }
    OneHotModel<T> kept(data.schema(), learner.penalty == 0 && learner.l1 == 0);
    if (kept.drops_first())
        parts = without_first_levels<T>(parts, encoding, kept.output_schema().size());
    parts.intercept = parts.level - parts.slopes.dot(parts.centre);
    return {{std::move(kept), std::move(parts)}, std::move(fit.losses), fit.stop};
}

}  // namespace ockham::detail
