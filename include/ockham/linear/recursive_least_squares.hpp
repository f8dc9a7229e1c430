#pragma once

#include <ockham/detail/linalg/rotated_fit.hpp>
#include <ockham/linear/linear_model.hpp>

namespace ockham {

struct RecursiveOptions {
    /// Each update multiplies the weights of earlier rows by this, so the model remembers about
    /// 1 / (1 - forgetting) of them. With 1, it is least squares on every row so far.
    double forgetting = 1;
    bool intercept = true;
};

/// Least squares that learns a row at a time, for control loops.
///
/// The textbook recursion updates a covariance, which grows without bound while the input is steady
/// and needs a starting value in the data's units. This rotates each row into the triangular root R
/// of the cross products instead (Gentleman, 1973), which starts at 0 and only shrinks when nothing
/// is learned. The state is double for float rows too.
template <Real T = double>
class RecursiveLeastSquares {
public:
    static constexpr Index max_features = 4096;

    /// Allocates all of the state.
    explicit RecursiveLeastSquares(Index features, const RecursiveOptions& options = {});

    /// Learns from one row in O(features²), with no allocation. Returns false, and changes nothing,
    /// if the row has the wrong size, a value is not finite, or the weight is not above 0.
    template <class X>
    bool update(const Eigen::DenseBase<X>& row, T y, T weight = 1) noexcept {
        if (!detail::is_vector_of(row, features()) || !std::isfinite(y) || !(weight > 0) ||
            std::isinf(weight))
            return false;
        bool finite = true;
        for (Index j = 0; j < features(); ++j) {
            cells_[first_ + j] = detail::vector_entry<T>(row, j);
            finite &= std::isfinite(cells_[first_ + j]);
        }
        return finite && learn(y, weight == 1 ? 1 : std::sqrt(double{weight}));
    }
    bool update(std::initializer_list<T> row, T y, T weight = 1) noexcept {
        return update(detail::as_vector(row), y, weight);
    }

    /// The prediction for one row: 0 before any update, and NaN for a row that `update` would
    /// reject.
    template <class X>
    T predict_one(const Eigen::DenseBase<X>& row) const noexcept {
        if (!detail::is_vector_of(row, features())) return std::numeric_limits<T>::quiet_NaN();
        double sum = level();
        for (Index j = first_; j < first_ + features(); ++j)
            sum += (detail::vector_entry<T>(row, j - first_) - origin_[j]) * now_.slopes[j];
        return static_cast<T>(std::isfinite(sum) ? sum : detail::not_a_number);
    }
    T predict_one(std::initializer_list<T> row) const noexcept {
        return predict_one(detail::as_vector(row));
    }

    /// The length of a row.
    Index features() const { return features_; }
    /// The number of rows accepted.
    Index updates() const { return updates_; }
    /// The prediction where every feature is 0.
    double intercept() const;
    /// A view, which the next update invalidates. A slope that no row has yet told of is 0.
    Eigen::Map<const Eigen::VectorXd> coefficients() const {
        return {now_.slopes.data() + first_, features()};
    }

    /// The present fit, as an immutable model of the columns x0, x1, ...
    LinearModel<T> model() const;

private:
    double level() const { return first_ > 0 ? now_.slopes[0] : 0; }

    /// Builds the next state beside the present one, which a row that overflows then leaves intact.
    bool learn(double y, double root_weight);

    Index features_;
    Index first_;  // the position of the first feature: 1 after an intercept
    double decay_;
    Index updates_ = 0;
    detail::RotatedFit now_{0};  // its first slope is the level at the origin, given an intercept
    detail::RotatedFit next_{0};
    Eigen::VectorXd origin_;  // the first row, so that a large offset costs no digits
    Eigen::VectorXd cells_;
    Eigen::VectorXd scratch_;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/linear/detail/recursive_update.hpp>
#endif
