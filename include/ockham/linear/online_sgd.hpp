#pragma once

#include <ockham/linear/linear_model.hpp>

namespace ockham {

struct OnlineSgdOptions {
    /// The share of a row's error that its update removes, between 0 and 2. A larger one follows a
    /// change sooner, in about features / step rows, and adds step / (2 - step) to the squared
    /// error.
    double step = 0.05;
};

/// SGD that learns a row at a time, for control loops: normalised least mean squares (Nagumo and
/// Noda, 1967) on columns standardised by their running moments, so that units do not matter and
/// no step can diverge. The state is double for float rows too.
template <Real T = double>
class OnlineSgd {
public:
    /// Allocates all of the state.
    explicit OnlineSgd(Index features, const OnlineSgdOptions& options = {}) : step_(options.step) {
        detail::require(features >= 0, "there are ", features, " features, but must be at least 0");
        detail::require(step_ > 0 && step_ < 2, "step is ", step_, ", but must be between 0 and 2");
        slopes_ = centre_ = squares_ = deviations_ = direction_ = Eigen::VectorXd::Zero(features);
    }

    /// Learns from one row in O(features), with no allocation. Returns false, and changes nothing,
    /// if the row has the wrong size, or a value is not finite or would overflow the state.
    template <class X>
    bool update(const Eigen::DenseBase<X>& row, T y) noexcept {
        if (!detail::is_vector_of(row, features())) return false;
        for (Index j = 0; j < features(); ++j)
            deviations_[j] = detail::vector_entry<T>(row, j) - centre_[j];
        const auto count = static_cast<double>(updates_ + 1);
        const double keep = 1 - 1 / count;

        // After Welford's update the row lies keep × deviation from the new mean. The step's
        // direction is that divided by the new variance.
        double length = 1, reach = 0;
        for (Index j = 0; j < features(); ++j) {
            const double squares = squares_[j] + keep * deviations_[j] * deviations_[j];
            direction_[j] = squares > 0 ? keep * deviations_[j] * count / squares : 0;
            length += direction_[j] * keep * deviations_[j];
            reach += squares;
        }
        const double change = slopes_.dot(deviations_);
        // The first rows take larger steps, as a running mean does.
        const double move = std::max(step_, 1 / count) * (y - level_ - change) / length;
        if (!std::isfinite(reach) || !std::isfinite(move) ||
            !(slopes_ + move * direction_).allFinite())
            return false;

        squares_ += keep * deviations_.cwiseAbs2();
        centre_ += deviations_ / count;
        level_ += change / count + move;
        slopes_ += move * direction_;
        ++updates_;
        return true;
    }
    /// The same for the listed values.
    bool update(std::initializer_list<T> row, T y) noexcept {
        return update(detail::as_vector(row), y);
    }

    /// The prediction for one row: 0 before any update, and NaN for a row that `update` would
    /// reject.
    template <class X>
    T predict_one(const Eigen::DenseBase<X>& row) const noexcept {
        if (!detail::is_vector_of(row, features())) return std::numeric_limits<T>::quiet_NaN();
        double sum = level_;
        for (Index j = 0; j < features(); ++j)
            sum += (detail::vector_entry<T>(row, j) - centre_[j]) * slopes_[j];
        return static_cast<T>(std::isfinite(sum) ? sum : detail::not_a_number);
    }
    T predict_one(std::initializer_list<T> row) const noexcept {
        return predict_one(detail::as_vector(row));
    }

    /// The length of a row.
    Index features() const { return slopes_.size(); }
    /// The number of rows accepted.
    Index updates() const { return updates_; }
    /// The prediction where every feature is 0.
    double intercept() const { return level_ - centre_.dot(slopes_); }
    /// One slope for each feature, in the user's units.
    const Eigen::VectorXd& coefficients() const { return slopes_; }

    /// The present fit, as an immutable model of the columns x0, x1, ...
    LinearModel<T> model() const {
        return {OneHotModel<T>(Schema::unnamed(features()), false),
                {slopes_, intercept(), centre_, level_}};
    }

private:
    double step_;
    Index updates_ = 0;
    double level_ = 0;  // the prediction at the centre
    Eigen::VectorXd slopes_;
    Eigen::VectorXd centre_;
    Eigen::VectorXd squares_;  // about the centre
    Eigen::VectorXd deviations_;
    Eigen::VectorXd direction_;
};

}  // namespace ockham
