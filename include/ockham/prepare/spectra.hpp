#pragma once

// Steps for spectra, which work along each row and learn nothing from the data. Columns keep their
// names, and those outside the spectrum pass unchanged.

#include <ockham/prepare/transformer.hpp>

namespace ockham {
namespace detail {

/// The positions of the `named` columns, or of all numeric ones if none is named.
List<Index> spectrum_columns(const Schema& schema, const std::vector<std::string>& named);

}  // namespace detail

/// A fitted `StandardNormalVariate`.
template <Real T>
class StandardNormalVariateModel : public Transformer<StandardNormalVariateModel<T>, T> {
    using Base = Transformer<StandardNormalVariateModel, T>;
    friend Base;

public:
    StandardNormalVariateModel(const Schema& columns, const std::vector<std::string>& named);

    /// The positions of the spectrum's columns.
    const detail::List<Index>& spectrum() const { return spectrum_; }

    /// Its link in the chain rule; see `Transformer`.
    Eigen::VectorXd input_gradient(const T* in, const Eigen::VectorXd& by_output) const;

private:
    void transform_row(const T* in, T* out) const;

    detail::List<Index> spectrum_;
};

/// Scales each row's spectrum to mean 0 and deviation 1 (divisor n - 1), which removes the offset
/// and gain that scattered light adds (Barnes, Dhanoa and Lister, 1989). A flat spectrum becomes 0,
/// and one with a missing value becomes missing.
struct StandardNormalVariate {
    /// The spectrum. By default, all numeric columns.
    std::vector<std::string> columns = {};

    template <Real T>
    StandardNormalVariateModel<T> fit(const Dataset<T>& data) const {
        return {detail::step_rows(data).schema(), columns};
    }
};

template <Real T>
class SavitzkyGolayModel;

/// Replaces each value of a spectrum by the value or a derivative of the polynomial that best fits
/// the window around it (Savitzky and Golay, 1964). Near an end the window stops moving, as in
/// SciPy's `savgol_filter`. A missing value makes each window that holds it missing.
struct SavitzkyGolay {
    /// An odd number of columns.
    Index window = 11;
    Index degree = 2;
    /// 0 only smooths; 1 also removes an offset, and 2 a sloping baseline.
    Index derivative = 1;
    /// The distance from one column to the next, in the unit that derivatives are taken in.
    double spacing = 1;
    /// The spectrum, in order. By default, all numeric columns.
    std::vector<std::string> columns = {};

    template <Real T>
    SavitzkyGolayModel<T> fit(const Dataset<T>& data) const {
        return {detail::step_rows(data).schema(), *this};
    }
};

/// A fitted `SavitzkyGolay`.
template <Real T>
class SavitzkyGolayModel : public Transformer<SavitzkyGolayModel<T>, T> {
    using Base = Transformer<SavitzkyGolayModel, T>;
    friend Base;

public:
    SavitzkyGolayModel(const Schema& columns, SavitzkyGolay given);

    const SavitzkyGolay& options() const { return options_; }
    /// The positions of the spectrum's columns.
    const detail::List<Index>& spectrum() const { return spectrum_; }
    /// Row r weighs the values of a window for the result at its place r.
    const RowMatrix<double>& weights() const { return weights_; }
    /// Where in the spectrum the window for its place k starts.
    Index window_start(Index k) const {
        return std::clamp<Index>(k - options_.window / 2, 0, spectrum_.size() - options_.window);
    }

    /// Its link in the chain rule; see `Transformer`.
    Eigen::VectorXd input_gradient(const T* in, const Eigen::VectorXd& by_output) const;

private:
    void transform_row(const T* in, T* out) const;

    SavitzkyGolay options_;
    detail::List<Index> spectrum_;
    RowMatrix<double> weights_;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/prepare/detail/spectrum_filters.hpp>
#endif
