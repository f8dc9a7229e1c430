#pragma once

// Standard errors, tests and intervals from the factor of a least-squares fit.

#include <ockham/detail/linalg/least_squares.hpp>
#include <ockham/linear/inference.hpp>

namespace ockham {

template <class Derived, Real T>
Inference<Derived, T>::Inference(detail::Solution&& fit, Index terms)
    : fit_(std::make_shared<const detail::Solution>(std::move(fit))) {
    detail::require(fit_->terms() == terms && fit_->means.size() == terms + 1 &&
                        fit_->inverse.size() == terms + 1,
                    "a least-squares fit of ", fit_->terms(), " terms is given for ", terms);
}

template <class Derived, Real T>
Index Inference<Derived, T>::rank() const {
    return fit_->rank;
}

template <class Derived, Real T>
bool Inference<Derived, T>::has_intercept() const {
    return fit_->frame.intercept;
}

template <class Derived, Real T>
Index Inference<Derived, T>::residual_degrees_of_freedom() const {
    return fit_->rows - rank();
}

template <class Derived, Real T>
double Inference<Derived, T>::residual_sum_of_squares() const {
    return fit_->residual_squares * unit() * unit();
}

template <class Derived, Real T>
double Inference<Derived, T>::residual_standard_error() const {
    return freedom() > 0 ? std::sqrt(fit_->residual_squares / freedom()) * unit()
                         : detail::not_a_number;
}

template <class Derived, Real T>
std::vector<std::string> Inference<Derived, T>::aliased() const {
    std::vector<std::string> names;
    for (Index j = 0; const std::string& name : self().term_names()) {
        if (is_aliased(j++)) names.push_back(name);
    }
    return names;
}

template <class Derived, Real T>
Eigen::VectorXd Inference<Derived, T>::standard_errors() const {
    return all_errors().tail(fit_->terms());
}

template <class Derived, Real T>
double Inference<Derived, T>::intercept_standard_error() const {
    return all_errors()[0];
}

template <class Derived, Real T>
Eigen::MatrixXd Inference<Derived, T>::covariance() const {
    const Eigen::MatrixXd root = covariance_root().rightCols(listed());
    Eigen::MatrixXd result(listed(), listed());
    for (Index j = 0; j < listed(); ++j) {
        for (Index k = 0; k <= j; ++k) result(j, k) = result(k, j) = root.col(j).dot(root.col(k));
    }
    return result;
}

template <class Derived, Real T>
Intervals Inference<Derived, T>::coefficient_intervals(double level) const {
    return around(all_estimates().tail(listed()), all_errors().tail(listed()), level);
}

template <class Derived, Real T>
Diagnostics Inference<Derived, T>::diagnostics(const Dataset<T>& data) const {
    const Index rows = data.rows(), present = detail::training_rows(data).rows();
    detail::require(present == fit_->rows, "diagnostics need the ", fit_->rows,
                    " training rows, but the data has ", present);
    const Eigen::VectorXd unknown = Eigen::VectorXd::Constant(rows, detail::not_a_number);
    Diagnostics result{(data.target() - self().predict(data)).template cast<double>(),
                       unit_leverages(checked(data).view()), unknown, unknown, unknown};
    const double sigma = residual_standard_error();
    for (Index i = 0; i < rows; ++i) {
        const double weight = data.weight(i);
        const double h = result.leverages[i] = std::min(1.0, weight * result.leverages[i]);
        if (weight == 0 || h > 1 - 1e-10) continue;
        const double r = result.residuals[i] * std::sqrt(weight / (1 - h)) / sigma;
        result.standardized_residuals[i] = r;
        if (freedom() > 1) {
            result.studentized_residuals[i] =
                r * std::sqrt((freedom() - 1) / std::max(freedom() - r * r, 0.0));
        }
        result.cooks_distances[i] = r * r * h / ((1 - h) * static_cast<double>(rank()));
    }
    return result;
}

template <class Derived, Real T>
[[OCKHAM_COLD]] Summary Inference<Derived, T>::summary() const {
    Summary result{.rows = fit_->rows,
                   .residual_standard_error = residual_standard_error(),
                   .residual_degrees_of_freedom = residual_degrees_of_freedom(),
                   .model_degrees_of_freedom = rank() - (has_intercept() ? 1 : 0)};
    const Eigen::VectorXd estimates = all_estimates(), errors = all_errors();
    const detail::List<std::string> names = self().term_names();
    for (Index j = has_intercept() ? 0 : 1; j < estimates.size(); ++j) {
        const double t = estimates[j] / errors[j];
        result.terms.push_back({j == 0 ? "(Intercept)" : names[j - 1], estimates[j], errors[j], t,
                                freedom() > 0 ? t_tails(t, freedom()) : detail::not_a_number,
                                j > 0 && is_aliased(j - 1)});
    }
    result.digits = detail::digits_to_predict(
        self().magnitude(), std::sqrt(fit_->total_squares / fit_->weight) * unit());
    if (fit_->total_squares == 0) return result;
    const double left = std::min(1.0, fit_->residual_squares / fit_->total_squares);
    const auto used = static_cast<double>(result.model_degrees_of_freedom);
    result.r_squared = 1 - left;
    if (freedom() == 0) return result;
    result.adjusted_r_squared = 1 - left * (freedom() + used) / freedom();
    if (used == 0) return result;
    result.f = (1 - left) / left * freedom() / used;
    result.f_p = f_tail(result.f, used, freedom());
    return result;
}

template <class Derived, Real T>
bool Inference<Derived, T>::is_aliased(Index term) const {
    return !fit_->kept(term) && self().coefficients()[term] == 0;
}

template <class Derived, Real T>
double Inference<Derived, T>::unit() const {
    return 1 / fit_->frame.scale[fit_->terms()];
}

template <class Derived, Real T>
Index Inference<Derived, T>::listed() const {
    return fit_->terms() + (has_intercept() ? 1 : 0);
}

template <class Derived, Real T>
Eigen::MatrixXd Inference<Derived, T>::covariance_root() const {
    const Index terms = fit_->terms();
    const detail::Frame& frame = fit_->frame;
    Eigen::MatrixXd root = Eigen::MatrixXd::Zero(fit_->kept_terms() + 1, terms + 1);
    if (has_intercept()) root(0, 0) = 1 / std::sqrt(fit_->weight);
    for (Index j = 0, row = 0; j < terms; ++j) {
        row += fit_->kept(j) ? 1 : 0;
        for (Index k = 0; const double factor : fit_->inverse[j]) {
            root(row, 0) -= factor * (frame.centre[k] * frame.scale[k] + fit_->means[k]);
            root(row, k + 1) = factor * frame.scale[k];
            ++k;
        }
    }
    root = self().reported(root);
    for (Index j = 0; j <= terms; ++j) {
        const double factor =
            j == 0 || fit_->kept(j - 1) ? residual_standard_error() : detail::not_a_number;
        for (Index k = 0; k < root.rows(); ++k) root(k, j) *= factor;
    }
    return root;
}

template <class Derived, Real T>
Eigen::VectorXd Inference<Derived, T>::all_estimates() const {
    Eigen::VectorXd estimates(fit_->terms() + 1);
    estimates[0] = self().intercept();
    std::copy_n(self().coefficients().data(), fit_->terms(), estimates.data() + 1);
    return estimates;
}

template <class Derived, Real T>
Eigen::VectorXd Inference<Derived, T>::all_errors() const {
    const Eigen::MatrixXd root = covariance_root();
    Eigen::VectorXd errors(root.cols());
    for (Index j = 0; j < errors.size(); ++j) {
        double largest = 0, squares = 0;
        for (Index k = 0; k < root.rows(); ++k) largest = std::max(largest, std::abs(root(k, j)));
        const double scale = detail::unit_scale(largest);  // so that the squares cannot overflow
        for (Index k = 0; k < root.rows(); ++k)
            squares += (root(k, j) * scale) * (root(k, j) * scale);
        errors[j] = std::sqrt(squares) / scale;
    }
    return errors;
}

template <class Derived, Real T>
Intervals Inference<Derived, T>::around(const Eigen::VectorXd& estimates,
                                        const Eigen::VectorXd& errors, double level) const {
    const double t = t_critical(level, std::max(freedom(), 1.0));
    return {estimates, estimates - t * errors, estimates + t * errors};
}

template <class Derived, Real T>
Eigen::VectorXd Inference<Derived, T>::unit_leverages(const RowsView<T>& rows) const {
    const detail::Projection whiten = fit_->whitening();
    Eigen::VectorXd result(rows.rows());
    detail::parallel_chunks(
        result.size(), detail::rows_per_chunk(fit_->terms()), [&](Index begin, Index end) {
            const RowMatrix<double> terms =
                self().terms_of({rows.data() + begin * rows.cols(), end - begin, rows.cols()});
            const detail::List<double> no_target(end - begin);
            const detail::Design<double> design(terms.data(), no_target, fit_->frame);
            whiten.apply(design, design.all(), [&](Index i, const double* values) {
                result[begin + i] = fit_->unit_leverage(values);
            });
        });
    return result;
}

template <class Derived, Real T>
Eigen::VectorXd Inference<Derived, T>::errors_at(const RowsView<T>& rows) const {
    return residual_standard_error() * unit_leverages(rows).cwiseSqrt();
}

template <class Derived, Real T>
Intervals Inference<Derived, T>::intervals_at(const RowsView<T>& rows,
                                              const detail::List<double>& noise,
                                              double level) const {
    Eigen::VectorXd errors = unit_leverages(rows);
    const double sigma = residual_standard_error();
    for (Index i = 0; i < errors.size(); ++i) errors[i] = sigma * std::sqrt(errors[i] + noise[i]);
    return around(self().predict(rows).template cast<double>(), errors, level);
}

}  // namespace ockham
