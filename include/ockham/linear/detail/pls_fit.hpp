#pragma once

#include <ockham/core/ties.hpp>
#include <ockham/linear/detail/pls_path.hpp>
#include <ockham/linear/pls.hpp>
#include <ockham/validate/resamplers.hpp>

namespace ockham {
namespace detail {

/// The position of the lowest error, or of the first that ties with it.
inline Index first_lowest(const List<double>& errors) {
    Index best = 0;
    for (Index c = 1; c < errors.size(); ++c) {
        if (clearly_lower(errors[c], errors[best])) best = c;
    }
    return best;
}

/// The mean squared error out of fold with 0, 1, 2, ... components. The folds grow in step.
inline List<double> validate_components(const PlsRows& rows, const Folds& folds,
                                        const Pls& options) {
    constexpr Index patience = 10;
    double total_weight = 0;
    for (const Index i : folds.tested_rows()) total_weight += rows.weights[i];
    List<std::optional<PlsPath>> paths(folds.size());
    List<double> squares(folds.size()), errors;
    List<int> grown(folds.size(), 1);
    while (errors.size() <= std::min(options.max_components, first_lowest(errors) + patience)) {
        parallel_chunks(folds.size(), rows.terms.size() < 20'000 ? folds.size() : 1,
                        [&](Index begin, Index end) {
                            for (Index f = begin; f < end; ++f) {
                                if (errors.empty()) {
                                    paths[f].emplace(rows, folds.train(f), options.standardize);
                                } else if (grown[f] == 0 || !paths[f]->grow()) {
                                    grown[f] = 0;
                                    continue;
                                }
                                squares[f] = paths[f]->squared_errors(folds.test(f));
                            }
                        });
        if (std::ranges::count(grown, 1) == 0) break;
        errors.push_back(0);
        for (const double part : squares) errors.back() += part / total_weight;
    }
    return errors;
}

}  // namespace detail

template <Real T>
PlsModel<T> Pls::fit(const Dataset<T>& given) const {
    detail::require(components.value_or(0) >= 0, "Pls.components is ", components.value_or(0),
                    ", but must be at least 0");
    detail::require(max_components >= 1, "Pls.max_components is ", max_components,
                    ", but must be at least 1");
    detail::require(folds >= 2, "Pls.folds is ", folds, ", but must be at least 2");
    const Dataset<T> data = detail::training_rows(given, PlsModel<T>::gaps);
    const OneHotModel<T> encoding = OneHot{}.fit(data);
    const Dataset<T> encoded = encoding.transform(data);
    const Index terms = encoded.cols();

    // Everything is brought near 1 first, so that no sum of squares overflows.
    const auto unit_of = [](double deviation) { return deviation > 0 ? deviation : 1; };
    const double level = data.target_summary().mean,
                 unit = unit_of(data.target_summary().deviation);
    Eigen::VectorXd centre(terms), units(terms);
    double widest = 0, heaviest = 0;
    for (const ColumnSummary& seen : encoded.schema().summaries())
        widest = std::fmax(widest, seen.deviation);
    for (Index j = 0; j < terms; ++j) {
        centre[j] = encoded.schema().summary(j).mean;
        units[j] = unit_of(standardize ? encoded.schema().summary(j).deviation : widest);
    }
    for (Index i = 0; i < data.rows(); ++i) heaviest = std::max<double>(heaviest, data.weight(i));
    detail::PlsRows rows{RowMatrix<double>(data.rows(), terms), {}, {}};
    for (Index i = 0; i < data.rows(); ++i) {
        const T* cells = encoded.features().data() + i * terms;
        for (Index j = 0; j < terms; ++j) rows.terms(i, j) = (cells[j] - centre[j]) / units[j];
        rows.target.push_back((data.target()[i] - level) / unit);
        rows.weights.push_back(data.weight(i) / heaviest);
    }

    detail::List<double> errors;
    if (!components)
        errors = detail::validate_components(rows, UpToKFold{folds, seed}.partition(data), *this);
    const Index wanted = std::min(components.value_or(detail::first_lowest(errors)),
                                  std::min(terms, data.rows() - 1));
    detail::PlsPath path(rows, detail::first_indices(data.rows()), standardize);
    while (path.components() < wanted && path.grow()) {
    }

    typename PlsModel<T>::Components found{Eigen::MatrixXd(terms, path.components()),
                                           Eigen::MatrixXd(terms, path.components()),
                                           Eigen::VectorXd(errors.size())};
    const double score_unit = standardize ? 1 : unit_of(widest);
    Eigen::VectorXd slopes(terms);
    for (Index j = 0; j < terms; ++j) {
        slopes[j] = path.slopes()[j] * (unit / units[j]);
        for (Index c = 0; c < path.components(); ++c) {
            found.rotations(j, c) = path.rotation(j, c) * (score_unit / units[j]);
            found.loadings(j, c) = path.loading(j, c) * (units[j] / score_unit);
        }
    }
    for (Index c = 0; c < errors.size(); ++c) found.errors[c] = unit * std::sqrt(errors[c]);
    return {{encoding, {slopes, level - slopes.dot(centre), centre, level}}, std::move(found)};
}

template <Real T>
RowMatrix<double> PlsModel<T>::scores(const Dataset<T>& data) const {
    const detail::AsRows<T> aligned = detail::align<T>(this->schema(), data, Missing::refuse);
    const RowMatrix<T> terms = this->encoding().transform(aligned.view());
    RowMatrix<double> result(terms.rows(), components());
    Eigen::VectorXd centred(terms.cols());
    for (Index i = 0; i < terms.rows(); ++i) {
        for (Index j = 0; j < terms.cols(); ++j) centred[j] = terms(i, j) - this->parts().centre[j];
        for (Index c = 0; c < components(); ++c) result(i, c) = rotations().col(c).dot(centred);
    }
    return result;
}

}  // namespace ockham
