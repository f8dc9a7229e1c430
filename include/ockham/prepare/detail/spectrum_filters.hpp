#pragma once

#include <ockham/prepare/spectra.hpp>

namespace ockham {
namespace detail {

OCKHAM_INLINE List<Index> spectrum_columns(const Schema& schema,
                                           const std::vector<std::string>& named) {
    List<Index> positions;
    for (Index j = 0; named.empty() && j < schema.size(); ++j) {
        if (!schema.column(j).categorical()) positions.push_back(j);
    }
    List<int> uses(schema.size(), 0);
    for (const std::string& name : named) {
        const Index j = positions.emplace_back(schema.find(name));
        require(!schema.column(j).categorical(), shown(name),
                " holds labels, but a spectrum is numbers");
        require(++uses[j] == 1, shown(name), " is twice in the spectrum");
    }
    return positions;
}

/// The derivatives of the given `order`, at u, of the polynomials Q₀, Q₁, ... that are orthonormal
/// on n points a unit apart around 0. They are Gram's, with bₖ₊₁ Qₖ₊₁ = u Qₖ − bₖ Qₖ₋₁ and
/// bₖ² = k² (n² − k²) / (16 k² − 4). Each derivative of that adds the one before it.
inline List<double> gram_polynomials(double n, Index degree, Index order, double u) {
    const auto b = [&](Index index) {
        const auto k = static_cast<double>(index);
        return k * std::sqrt((n * n - k * k) / (16 * k * k - 4));
    };
    List<double> values(degree + 1);
    for (Index s = 0; s <= order; ++s) {
        const List<double> before = values;
        values[0] = s == 0 ? 1 / std::sqrt(n) : 0;
        for (Index k = 0; k < degree; ++k) {
            values[k + 1] = (u * values[k] + static_cast<double>(s) * before[k] -
                             (k > 0 ? b(k) * values[k - 1] : 0)) /
                            b(k + 1);
        }
    }
    return values;
}

/// The weight of point i for the result at point r is Σₖ Qₖ(i) Qₖ⁽ˢ⁾(r) (Gorry, 1990).
inline RowMatrix<double> savitzky_golay_weights(const SavitzkyGolay& options, Index columns) {
    const Index window = options.window, degree = options.degree, order = options.derivative;
    require(window >= 1 && window <= 1001 && window % 2 == 1, "SavitzkyGolay.window is ", window,
            ", but must be odd and from 1 to 1001");
    require(window <= columns, "SavitzkyGolay.window is ", window, ", but the spectrum has only ",
            counted(columns, "column"));
    require(degree >= 0 && degree < window && degree <= 20, "SavitzkyGolay.degree is ", degree,
            ", but must be from 0 to 20, and below the window");
    require(order >= 0 && order <= degree, "SavitzkyGolay.derivative is ", order,
            ", but must be from 0 to the degree");
    const double unit = std::pow(options.spacing, static_cast<double>(order));
    require(options.spacing > 0 && std::isnormal(unit), "SavitzkyGolay.spacing is ",
            options.spacing, ", but must be above 0, and its powers within the range of a double");

    const auto n = static_cast<double>(window);
    const auto at = [&](Index point, Index s) {
        return gram_polynomials(n, degree, s, static_cast<double>(point) - (n - 1) / 2);
    };
    List<List<double>> values;
    for (Index i = 0; i < window; ++i) values.push_back(at(i, 0));
    RowMatrix<double> weights(window, window);
    for (Index r = 0; r < window; ++r) {
        const List<double> derivatives = at(r, order);
        for (Index i = 0; i < window; ++i) {
            double sum = 0;
            for (Index k = 0; k <= degree; ++k) sum += values[i][k] * derivatives[k];
            weights(r, i) = sum / unit;
        }
    }
    return weights;
}

}  // namespace detail

template <Real T>
StandardNormalVariateModel<T>::StandardNormalVariateModel(const Schema& columns,
                                                          const std::vector<std::string>& named)
    : Base(columns, columns), spectrum_(detail::spectrum_columns(columns, named)) {
    detail::require(spectrum_.size() >= 2, "the spectrum has ",
                    detail::counted(spectrum_.size(), "column"),
                    ", but standard normal variates need at least 2");
}

template <Real T>
void StandardNormalVariateModel<T>::transform_row(const T* in, T* out) const {
    std::copy_n(in, this->schema().size(), out);
    // About the first value, so that a flat spectrum has a deviation of exactly 0.
    const double first = in[spectrum_[0]];
    const auto count = static_cast<double>(spectrum_.size());
    double sum = 0, squares = 0;
    for (const Index j : spectrum_) sum += in[j] - first;
    const double mean = sum / count;
    for (const Index j : spectrum_) squares += (in[j] - first - mean) * (in[j] - first - mean);
    const double factor = squares > 0 ? std::sqrt((count - 1) / squares) : 0;
    for (const Index j : spectrum_) out[j] = static_cast<T>((in[j] - first - mean) * factor);
}

// For z = (x − mean) / s and the derivatives v by z, those by x are (v − v̄ − z zᵀv / (n − 1)) / s.
template <Real T>
Eigen::VectorXd StandardNormalVariateModel<T>::input_gradient(
    const T* in, const Eigen::VectorXd& by_output) const {
    const auto count = static_cast<double>(spectrum_.size());
    const double first = in[spectrum_[0]];
    double mean = 0, mean_slope = 0, squares = 0, products = 0;
    for (const Index j : spectrum_) mean += (in[j] - first) / count;
    for (const Index j : spectrum_) {
        mean_slope += by_output[j] / count;
        squares += (in[j] - first - mean) * (in[j] - first - mean);
        products += (in[j] - first - mean) * by_output[j];
    }
    Eigen::VectorXd slopes = by_output;
    for (const Index j : spectrum_) {
        const double rest = by_output[j] - mean_slope - (in[j] - first - mean) * products / squares;
        slopes[j] = squares > 0 ? rest * std::sqrt((count - 1) / squares) : 0;
    }
    return slopes;
}

template <Real T>
Eigen::VectorXd SavitzkyGolayModel<T>::input_gradient(const T* /*in*/,
                                                      const Eigen::VectorXd& by_output) const {
    Eigen::VectorXd slopes = by_output;
    for (const Index j : spectrum_) slopes[j] = 0;
    for (Index k = 0; k < spectrum_.size(); ++k) {
        const Index start = window_start(k);
        for (Index i = 0; i < options_.window; ++i)
            slopes[spectrum_[start + i]] += weights_(k - start, i) * by_output[spectrum_[k]];
    }
    return slopes;
}

template <Real T>
SavitzkyGolayModel<T>::SavitzkyGolayModel(const Schema& columns, SavitzkyGolay given)
    : Base(columns, columns),
      options_(std::move(given)),
      spectrum_(detail::spectrum_columns(columns, options_.columns)),
      weights_(detail::savitzky_golay_weights(options_, spectrum_.size())) {}

template <Real T>
void SavitzkyGolayModel<T>::transform_row(const T* in, T* out) const {
    std::copy_n(in, this->schema().size(), out);
    for (Index k = 0; k < spectrum_.size(); ++k) {
        const Index start = window_start(k);
        const double* weight = &weights_(k - start, 0);
        // About the value itself, so that the rounding of the weights lets no offset through.
        const double own = in[spectrum_[k]];
        double sum = 0;
        for (Index i = 0; i < options_.window; ++i)
            sum += weight[i] * (in[spectrum_[start + i]] - own);
        out[spectrum_[k]] = static_cast<T>(options_.derivative == 0 ? own + sum : sum);
    }
}

}  // namespace ockham
