#pragma once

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

    explicit RecursiveLeastSquares(Index features, const RecursiveOptions& options = {})
        : first_(options.intercept ? 1 : 0), decay_(std::sqrt(options.forgetting)) {
        detail::require(features >= 0 && features <= max_features, "there are ", features,
                        " features, but must be from 0 to ", max_features);
        detail::require(options.forgetting > 0 && options.forgetting <= 1, "forgetting is ",
                        options.forgetting, ", but must be above 0 and at most 1");
        const Index size = first_ + features;
        now_.root.setZero(size, size);
        now_.slopes.setZero(size);
        now_.peaks.setZero(size);
        next_ = now_;
        origin_ = row_ = cells_ = steps_ = now_.slopes;
    }

    /// Learns from one row in O(features²), with no allocation. Returns false, and changes nothing,
    /// if the row has the wrong size, a value is not finite, or the weight is not above 0.
    template <class X>
    bool update(const Eigen::DenseBase<X>& row, T y, T weight = 1) noexcept {
        if (!detail::is_vector_of(row, features()) || !std::isfinite(y) || !(weight > 0) ||
            std::isinf(weight))
            return false;
        for (Index j = 0; j < features(); ++j) cells_[first_ + j] = detail::vector_entry<T>(row, j);
        return cells_.allFinite() && learn(y, std::sqrt(double{weight}));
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
        for (Index j = first_; j < origin_.size(); ++j)
            sum += (detail::vector_entry<T>(row, j - first_) - origin_[j]) * now_.slopes[j];
        return static_cast<T>(std::isfinite(sum) ? sum : detail::not_a_number);
    }
    T predict_one(std::initializer_list<T> row) const noexcept {
        return predict_one(detail::as_vector(row));
    }

    Index features() const { return origin_.size() - first_; }
    /// The number of rows accepted.
    Index updates() const { return updates_; }
    double intercept() const { return level() - origin_.dot(now_.slopes); }
    /// A view, which the next update invalidates. A slope that no row has yet told of is 0.
    Eigen::Map<const Eigen::VectorXd> coefficients() const {
        return {now_.slopes.data() + first_, features()};
    }

    /// The present fit, as an immutable model of the columns x0, x1, ...
    LinearModel<T> model() const {
        return {OneHotModel<T>(Schema::unnamed(features()), false),
                {coefficients(), intercept(), origin_.tail(features()), level()}};
    }

private:
    struct State {
        RowMatrix<double> root;
        Eigen::VectorXd slopes;  // with the level at the origin first, if there is an intercept
        Eigen::VectorXd peaks;   // each input's largest distance from the origin
    };

    double level() const { return first_ > 0 ? now_.slopes[0] : 0; }

    /// Builds the next state beside the present one, which a row that overflows then leaves intact.
    bool learn(double y, double root_weight) {
        if (updates_ == 0 && first_ > 0) origin_ = cells_;
        row_ = cells_ - origin_;
        if (first_ > 0) row_[0] = 1;
        next_.peaks = now_.peaks.cwiseMax(row_.cwiseAbs());
        double error = root_weight * (y - row_.dot(now_.slopes));
        row_ *= root_weight;
        for (Index j = 0; j < row_.size(); ++j) rotate(j, root_weight, error);

        // The slopes solved the old system exactly, so R × their change = the rotated error.
        for (Index j = row_.size() - 1; j >= 0; --j) {
            const Index later = row_.size() - j - 1;
            const double pivot = next_.root(j, j);
            steps_[j] =
                pivot > 0
                    ? (steps_[j] - next_.root.row(j).tail(later).dot(steps_.tail(later))) / pivot
                    : 0;
        }
        next_.slopes = now_.slopes + steps_;
        if (!next_.slopes.allFinite() || !next_.root.diagonal().allFinite()) return false;
        std::swap(now_, next_);
        ++updates_;
        return true;
    }

    /// Ages row j of R, and rotates entry j of the new row into it.
    void rotate(Index j, double root_weight, double& error) {
        constexpr double precision = std::numeric_limits<T>::epsilon();
        // What the earlier inputs leave of this one is news only if it is more than rounding.
        const double rounding =
            root_weight * (2 * precision * std::abs(cells_[j]) + 1e-10 * next_.peaks[j]);
        const double news = std::abs(row_[j]) > rounding ? row_[j] : 0;
        // Forgetting stops at that level too, so a steady input never drives R to underflow.
        const double decay = news != 0 || now_.root(j, j) > rounding ? decay_ : 1;
        const double pivot = decay * now_.root(j, j);
        double length = std::sqrt(pivot * pivot + news * news);
        if (!(length > 1e-150 && length < 1e150)) length = std::hypot(pivot, news);
        const double cosine = length > 0 ? pivot / length : 1,
                     sine = length > 0 ? news / length : 0;
        next_.root(j, j) = length;
        const double* before = &now_.root(j, 0);
        double *after = &next_.root(j, 0), *incoming = row_.data();
        const auto turn = [=]<class V>(V entry, Index k) {
            constexpr double least = std::numeric_limits<double>::min();
            V aged;
            detail::load(aged, before + k);
            detail::load(entry, incoming + k);
            aged *= decay;
            const V value = cosine * aged + sine * entry;
            detail::store(after + k, (value < 0 ? -value : value) < least ? V{} : value);
            detail::store(incoming + k, cosine * entry - sine * aged);
        };
        // Pairs are counted from the end, so that each load meets one whole store of the last
        // rotation.
        Index k = j + 1;
        if ((row_.size() - k) % 2 == 1) turn(detail::Pack<double, 1>{}, k++);
        for (; k < row_.size(); k += 2) turn(detail::Pack<double, 2>{}, k);
        steps_[j] = sine * error;
        error *= cosine;
    }

    Index first_;  // the position of the first feature: 1 after an intercept
    double decay_;
    Index updates_ = 0;
    State now_;
    State next_;
    Eigen::VectorXd origin_;  // the first row, so that a large offset costs no digits
    Eigen::VectorXd cells_;
    Eigen::VectorXd row_;
    Eigen::VectorXd steps_;
};

}  // namespace ockham
