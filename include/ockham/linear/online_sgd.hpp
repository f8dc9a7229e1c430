#pragma once

#include <ockham/linear/detail/l1_credit.hpp>
#include <ockham/linear/linear_model.hpp>

namespace ockham {

struct OnlineSgdOptions {
    /// The share of a row's error that its update removes, between 0 and 2. A larger one follows a
    /// change sooner, in about features / step rows, and adds step / (2 - step) to the squared
    /// error.
    double step = 0.05;
    /// Adds penalty × the squared coefficients of the standardised columns to each row's squared
    /// error.
    double penalty = 0;
    /// Adds 2 × l1 × their magnitudes, as in `Sgd` and `Lasso`.
    double l1 = 0;
};

namespace detail {

/// A dense or sparse Eigen expression.
template <class X>
concept AnyEigen = requires { typename X::StorageKind; };

}  // namespace detail

/// SGD that learns a row at a time, for control loops and streams: normalised least mean squares
/// (Nagumo and Noda, 1967) on columns standardised by their running moments, so that units do not
/// matter and no step can diverge. The state is double for float rows too.
///
/// A row is a dense or a sparse Eigen vector, and costs time for its stored values only. A feature
/// is centred for as long as every row has stored it. From then on it is only scaled, by the root
/// mean square of its stored values, and takes its penalties when it occurs.
template <Real T = double>
class OnlineSgd {
public:
    /// Allocates all of the state.
    explicit OnlineSgd(Index features, const OnlineSgdOptions& options = {})
        : options_(options), centred_(features) {
        detail::require(features >= 0, "there are ", features, " features, but must be at least 0");
        detail::require(options.step > 0 && options.step < 2, "step is ", options.step,
                        ", but must be between 0 and 2");
        detail::require(options.penalty >= 0 && options.penalty < detail::infinity, "penalty is ",
                        options.penalty, ", but must be finite and at least 0");
        detail::require(options.l1 >= 0 && options.l1 < detail::infinity, "l1 is ", options.l1,
                        ", but must be finite and at least 0");
        slopes_.setZero(features);
        moments_.resize(features);
        if (options.penalty > 0 || options.l1 > 0) credits_.resize(features);
    }

    /// Learns from one row, with no allocation. Returns false, and changes nothing, if the row has
    /// the wrong size, or a value is not finite or would overflow the state.
    template <detail::AnyEigen X>
    bool update(const X& row, T y) noexcept {
        if (!fits(row)) return false;
        return is_dense<X> && centred_ == features() ? learn<is_dense<X>>(row, y)
                                                     : learn<false>(row, y);
    }
    /// The same for the listed values.
    bool update(std::initializer_list<T> row, T y) noexcept {
        return update(detail::as_vector(row), y);
    }

    /// The prediction for one row: 0 before any update, and NaN for a row that `update` would
    /// reject.
    template <detail::AnyEigen X>
    T predict_one(const X& row) const noexcept {
        if (!fits(row)) return std::numeric_limits<T>::quiet_NaN();
        double sum = level_ - absent_part(row);
        for_each_value(row, [&](Index j, double x) { sum += (x - centre(j)) * slopes_[j]; });
        return static_cast<T>(std::isfinite(sum) ? sum : detail::not_a_number);
    }
    T predict_one(std::initializer_list<T> row) const noexcept {
        return predict_one(detail::as_vector(row));
    }

    /// The length of a row.
    Index features() const { return slopes_.size(); }
    /// The number of rows accepted.
    Index updates() const { return static_cast<Index>(updates_); }
    /// The prediction where every feature is 0.
    double intercept() const { return level_ - at_centre_; }
    /// One slope for each feature, in the user's units.
    const Eigen::VectorXd& coefficients() const { return slopes_; }

    /// The present fit, as an immutable model of the columns x0, x1, ...
    LinearModel<T> model() const {
        Eigen::VectorXd centres(features());
        for (Index j = 0; j < features(); ++j) centres[j] = centre(j);
        return {OneHotModel<T>(Schema::unnamed(features()), false),
                {slopes_, intercept(), centres, level_}};
    }

private:
    /// Of a feature's stored values.
    struct Moments {
        double count = 0;
        double mean = 0;
        double squares = 0;    // about the mean
        double direction = 0;  // passed from the first loop of an update to the second

        /// Welford's update, where `share` is 1 / (count + 1).
        Moments with(double x, double share) const {
            const double deviation = x - mean;
            return {count + 1, mean + deviation * share,
                    squares + (1 - share) * deviation * deviation, direction};
        }
        double squares_about(bool centred) const {
            return centred ? squares : squares + count * mean * mean;
        }
    };

    template <class X>
    static constexpr bool is_dense = std::same_as<typename X::StorageKind, Eigen::Dense>;

    bool fits(const auto& row) const {
        return row.size() == features() && (row.rows() <= 1 || row.cols() <= 1);
    }

    /// Calls `visit(feature, value)` for each stored value.
    template <class X, std::invocable<Index, double> Visit>
    [[OCKHAM_ALWAYS_INLINE]] static void for_each_value(const X& row, const Visit& visit) {
        if constexpr (is_dense<X>) {
            for (Index j = 0; j < row.size(); ++j) visit(j, detail::vector_entry<T>(row, j));
        } else {
            const auto& stored = row.derived();
            for (Index outer = 0; outer < row.outerSize(); ++outer) {
                for (Eigen::InnerIterator<std::remove_cvref_t<decltype(stored)>> at(stored, outer);
                     at; ++at)
                    visit(at.row() + at.col(), static_cast<T>(at.value()));
            }
        }
    }

    double centre(Index j) const { return moments_[j].count == updates_ ? moments_[j].mean : 0; }

    /// Σ slope × centre over the centred features that a row does not store.
    template <class X>
    double absent_part(const X& row) const {
        if (is_dense<X> || centred_ == 0) return 0;
        Index absent = centred_;
        double sum = at_centre_;
        for_each_value(row, [&](Index j, double /*x*/) {
            absent -= moments_[j].count == updates_ ? 1 : 0;
            sum -= slopes_[j] * centre(j);
        });
        return absent > 0 ? sum : 0;
    }

    /// With `AllCentred`, this row and every earlier one store every feature, and the loops are
    /// short.
    template <bool AllCentred>
    bool learn(const auto& row, double y) {
        Moments* const moments = moments_.data();
        double* const slopes = slopes_.data();
        const double before = updates_, count = before + 1, share = 1 / count;
        const double base = AllCentred ? level_ : level_ - absent_part(row);

        // Each slope moves along z / s, where z = (x - centre) / s by the moments with this row.
        double predicted = 0, length = 1, reach = 0, farthest = 1;
        for_each_value(row, [&](Index j, double x) OCKHAM_INLINE_LAMBDA {
            Moments& seen = moments[j];
            const bool centred = AllCentred || seen.count == before;
            const Moments next = seen.with(x, centred ? share : 1 / (seen.count + 1));
            const double offset = centred ? (1 - share) * (x - seen.mean) : x,
                         squares = next.squares_about(centred);
            const double direction = squares > 0 ? offset * next.count / squares : 0;
            predicted += slopes[j] * (centred ? x - seen.mean : x);
            length += direction * offset;
            reach += squares + std::abs(slopes[j]);
            farthest += std::abs(direction);
            seen.direction = direction;
        });
        const double error = y - base - predicted;
        if (!std::isfinite(reach + 2 * farthest * std::abs(error))) return false;

        // A feature's first rows take larger steps, as a running mean does.
        const double usual_rate = std::max(options_.step, share) / length;
        const bool penalized = !credits_.empty();
        double drift = 0, at_centre = 0;
        Index still_centred = 0;
        for_each_value(row, [&](Index j, double x) OCKHAM_INLINE_LAMBDA {
            Moments& seen = moments[j];
            const bool centred = AllCentred || seen.count == before;
            if (centred) drift += slopes[j] * (x - seen.mean);
            seen = seen.with(x, centred ? share : 1 / (seen.count + 1));
            const double rate =
                centred ? usual_rate : std::max(usual_rate, 1 / (seen.count / 2 + length));
            double slope = slopes[j] + rate * error * seen.direction;
            if (penalized) slope = shrunk(j, slope, rate, count);
            slopes[j] = slope;
            if (centred) at_centre += slope * seen.mean;
            still_centred += centred ? 1 : 0;
        });
        level_ = base + drift * share + usual_rate * error;
        at_centre_ = at_centre;
        centred_ = still_centred;
        updates_ = count;
        return true;
    }

    /// A slope after its penalties. A feature that occurs in a share f of the `rows` takes 1 / f
    /// rows' penalties each time.
    double shrunk(Index j, double slope, double rate, double rows) {
        const Moments& seen = moments_[j];
        const double squares = seen.squares_about(seen.count == rows);
        if (squares == 0) return slope;
        const double variance =
            (seen.squares + seen.count * seen.mean * seen.mean * (1 - seen.count / rows)) / rows;
        const double pace = rate * rows / squares, l1 = pace * options_.l1 * std::sqrt(variance);
        // The credit is that of the 1 / rate steps which a slope remembers, so that it follows a
        // change.
        return credits_[j].shrink(slope, l1, l1 * (1 + 1 / rate)) /
               (1 + pace * options_.penalty * variance);
    }

    OnlineSgdOptions options_;
    double updates_ = 0;
    Index centred_;         // the number of centred features
    double level_ = 0;      // the prediction at the centre
    double at_centre_ = 0;  // Σ slope × centre
    Eigen::VectorXd slopes_;
    detail::List<Moments> moments_;
    detail::List<detail::L1Credit> credits_;  // empty without penalties
};

}  // namespace ockham
