#pragma once

#include <ockham/core/error.hpp>
#include <ockham/stats/intervals.hpp>

#include <algorithm>
#include <cmath>

namespace ockham {

/// Prediction intervals for any model, from its errors on rows that it was not fitted on.
///
/// A new error is as likely to take any rank among n held-out ones, so it is at most the
/// ⌈(n + 1) × level⌉-th smallest with a chance of at least `level` (Lei et al., 2018).
class Conformal {
public:
    /// Beyond this many errors only evenly spaced ranks are kept, and a rank is rounded up.
    static constexpr Index max_kept = 2000;

    /// Without any errors.
    Conformal() = default;

    /// From the target less the prediction at each held-out row. NaN counts as an infinite error.
    explicit Conformal(const Eigen::VectorXd& residuals) : count_(residuals.size()) {
        detail::List<double> sizes(count_);
        for (Index i = 0; i < count_; ++i)
            sizes[i] = std::isnan(residuals[i]) ? detail::infinity : std::abs(residuals[i]);
        std::sort(sizes.begin(), sizes.end());
        errors_.resize(std::min(count_, max_kept));
        for (Index i = 0; i < errors_.size(); ++i)
            errors_[i] = sizes[detail::divide_up((i + 1) * count_, errors_.size()) - 1];
    }

    /// From the `count()` and `errors()` of another.
    Conformal(Index rows, std::vector<double> kept) : count_(rows), errors_(std::move(kept)) {
        detail::require(errors_.size() == std::min(count_, max_kept) && count_ < Index{1} << 50,
                        "there are ", errors_.size(), " held-out errors for ", count_, " rows");
        for (double before = 0; const double error : errors_) {
            detail::require(error >= before, "the held-out error ", error, " follows ", before,
                            ", but they must ascend from 0");
            before = error;
        }
    }

    /// The number of held-out rows.
    Index count() const { return count_; }
    /// Of m absolute errors, the i-th from 1 has rank ⌈i × count / m⌉.
    const std::vector<double>& errors() const { return errors_; }

    /// Half the width of every interval; infinite with under level / (1 - level) held-out rows.
    double margin(double level = 0.95) const {
        detail::require(level > 0 && level < 1, "the level is ", level,
                        ", but must be between 0 and 1");
        // 0.07 × 100 rounds to above 7, which must not cost a rank.
        const auto rank =
            static_cast<Index>(std::ceil(static_cast<double>(count_ + 1) * level * (1 - 1e-15)));
        if (rank > count_) return detail::infinity;
        return errors_[(rank - 1) * errors_.size() / count_];
    }

    /// Intervals for new observations, about their predictions.
    Intervals around(const Eigen::VectorXd& predictions, double level = 0.95) const {
        const double half = margin(level);
        return {predictions, predictions.array() - half, predictions.array() + half};
    }

private:
    Index count_ = 0;
    detail::List<double> errors_;
};

}  // namespace ockham
