#pragma once

// Information criteria: lower is better. Each takes a log-likelihood, the number of fitted
// parameters (the noise variance among them) and the number of rows.

#include <ockham/core/concepts.hpp>
#include <ockham/core/detail/inputs.hpp>
#include <ockham/stats/metrics.hpp>

#include <numbers>

namespace ockham {

/// Akaike (1974): -2 log L + 2 k.
struct Aic {
    double operator()(double log_likelihood, double parameters, Index /*rows*/) const {
        return -2 * log_likelihood + 2 * parameters;
    }
};

/// Hurvich and Tsai (1989): AIC + 2 k (k + 1) / (n - k - 1), and infinite unless n > k + 1.
struct Aicc {
    double operator()(double log_likelihood, double parameters, Index rows) const {
        const double spare = static_cast<double>(rows) - parameters - 1;
        if (spare <= 0) return detail::infinity;
        return Aic{}(log_likelihood, parameters, rows) + 2 * parameters * (parameters + 1) / spare;
    }
};

/// Schwarz (1978): -2 log L + k log n.
struct Bic {
    double operator()(double log_likelihood, double parameters, Index rows) const {
        return -2 * log_likelihood + parameters * std::log(static_cast<double>(rows));
    }
};

/// Rissanen's (1978) two-part description length in nats: -log L + (k / 2) log n, half the BIC.
struct Mdl {
    double operator()(double log_likelihood, double parameters, Index rows) const {
        return Bic{}(log_likelihood, parameters, rows) / 2;
    }
};

/// One of the above, or a user's own function of the same three numbers.
template <class C>
concept InformationCriterion = std::is_invocable_r_v<double, const C&, double, double, Index>;

namespace detail {

/// The size below which a residual is only the rounding error of a target stored as `T`.
template <Real T>
double rounding_of(const ColumnSummary& target) {
    return 8 * std::numeric_limits<T>::epsilon() * std::max(-target.low, target.high);
}

/// The greatest normal log-likelihood of a fit to one dataset, as a function of its weighted SSE:
/// (Σ log w - n (log(2π SSE / n) + 1)) / 2, as in R's `logLik.lm`.
class Likelihood {
public:
    /// `data` has no rows of weight 0.
    template <Real T>
    explicit Likelihood(const Dataset<T>& data) : rows_(static_cast<double>(data.rows())) {
        for (const double weight : data.weights()) log_weights_ += std::log(weight);
        const double noise = rounding_of<T>(data.target_summary());
        rounding_ = noise * noise * (data.has_weights() ? data.weights().sum() : rows_);
    }

    /// The same from sums over the rows, and the target's rounding.
    Likelihood(Index rows, double log_weights, double noise, double weight)
        : rows_(static_cast<double>(rows)),
          log_weights_(log_weights),
          rounding_(noise * noise * weight) {}

    /// Residuals below the target's rounding count as that much, so that among exact fits the
    /// parameter count decides, and not the last bit.
    double operator()(double squared_error) const {
        const double variance = std::max(squared_error, rounding_) / rows_;
        return (log_weights_ - rows_ * (std::log(2 * std::numbers::pi * variance) + 1)) / 2;
    }

private:
    double rows_;
    double log_weights_ = 0;
    double rounding_ = 0;
};

}  // namespace detail

/// The log-likelihood of a model on its training data, for normal errors of variance σ² / weight.
template <Real T, Model<T> M>
double log_likelihood(const M& model, const Dataset<T>& data) {
    const Dataset<T> rows = detail::training_rows(data, detail::Missing::allow);
    return detail::Likelihood(rows)(
        sse(rows.target(), detail::predict_all(model, rows), rows.weights()));
}

/// A criterion's value for a model on its training data. The variance counts as a parameter. It is
/// infinite with a parameter for each row, by which any target is fitted exactly.
template <Real T, Model<T> M, InformationCriterion C>
double information(const M& model, const Dataset<T>& data, const C& criterion) {
    const Dataset<T> rows = data.drop_absent();
    const double parameters = detail::parameter_count_of(model);
    if (parameters >= static_cast<double>(rows.rows())) return detail::infinity;
    return criterion(log_likelihood(model, rows), parameters + 1, rows.rows());
}

}  // namespace ockham
