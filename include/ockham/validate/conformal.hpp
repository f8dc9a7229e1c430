#pragma once

#include <ockham/core/detail/order.hpp>
#include <ockham/stats/intervals.hpp>
#include <ockham/validate/detail/error_size_fit.hpp>
#include <ockham/validate/quantile_table.hpp>

namespace ockham {

/// What makes prediction intervals follow the row. With the defaults, they have one width.
struct IntervalShape {
    /// Errors are divided by their row's size before they are ranked, and bounds multiplied by it.
    ErrorSize size = {};
    /// Those scaled errors with their signs: all of them, and those of each band of predictions.
    std::optional<QuantileTable> signed_errors = {};
    std::vector<QuantileTable> bands = {};
    /// The median prediction of each band.
    detail::List<double> band_centres = {};
    /// How many held-out rows are worth one independent row.
    double design_effect = 1;
    /// No bound is lower. It is 0 for a target that was never negative.
    double floor = -detail::infinity;
    /// Whether the errors look independent, normal and of one size, as the t formula assumes.
    bool classical = true;
};

/// How far intervals reach from the prediction at a row of size 1, as functions of the prediction.
struct IntervalReach {
    SizeFactor below = {};
    SizeFactor above = {};
};

/// Prediction intervals for any model, from its errors on rows that it was not fitted on.
///
/// A new error is as likely to take any rank among n held-out ones, so it is at most the
/// ⌈(n + 1) × level⌉-th smallest with a chance of at least `level` (Lei et al., 2018). That holds
/// on average over rows. To make it hold for each kind of row, give the constructor the rows too.
class Conformal {
public:
    /// Beyond this many errors only evenly spaced ranks are kept, and a rank is rounded up.
    static constexpr Index max_kept = 2000;

    /// Without any errors.
    Conformal() = default;

    /// One width, from the target less the prediction at each held-out row. NaN counts as an
    /// infinite error.
    explicit Conformal(const Eigen::VectorXd& residuals) : count_(residuals.size()) {
        detail::List<double> sizes(count_);
        for (Index i = 0; i < count_; ++i)
            sizes[i] = std::isnan(residuals[i]) ? detail::infinity : std::abs(residuals[i]);
        std::sort(sizes.begin(), sizes.end());
        errors_.resize(std::min(count_, max_kept));
        for (Index i = 0; i < errors_.size(); ++i)
            errors_[i] = sizes[detail::divide_up((i + 1) * count_, errors_.size()) - 1];
    }

    /// Intervals that follow the row, and may be longer on one side.
    template <Real T>
    explicit Conformal(const HeldOut<T>& held_out) {
        const Eigen::ArrayXd errors = held_out.errors();
        *this = errors.size() > 0 && errors.allFinite() ? shaped(held_out, errors)
                                                        : Conformal(errors.matrix());
        if (held_out.data.target_summary().low >= 0) shape_.floor = 0;
    }

    /// From the `count()`, `errors()` and `shape()` of another.
    Conformal(Index rows, std::vector<double> kept, IntervalShape form = {})
        : count_(rows), errors_(std::move(kept)), shape_(std::move(form)) {
        detail::require(errors_.size() == std::min(count_, max_kept) && count_ < Index{1} << 50,
                        "there are ", errors_.size(), " held-out errors for ", count_, " rows");
        for (double before = 0; const double error : errors_) {
            detail::require(error >= before, "the held-out error ", error, " follows ", before,
                            ", but they must ascend from 0");
            before = error;
        }
        shape_.size.require_valid();
        if (shape_.signed_errors) shape_.signed_errors->require_valid();
        for (const QuantileTable& band : shape_.bands) band.require_valid();
        const detail::List<double>& centres = shape_.band_centres;
        detail::require(centres.size() == std::ssize(shape_.bands) &&
                            std::ranges::is_sorted(centres) &&
                            detail::all_finite(centres.data(), centres.size()),
                        "the bands of held-out errors need ascending centres, one each");
        detail::require(shape_.design_effect >= 1 && shape_.floor < detail::infinity,
                        "the design effect must be at least 1, and the floor a number");
    }

    /// The number of held-out rows.
    Index count() const { return count_; }
    /// Of m absolute errors, each over its row's size, the i-th from 1 has rank ⌈i × count / m⌉.
    const std::vector<double>& errors() const { return errors_; }
    /// How the intervals vary from row to row.
    const IntervalShape& shape() const { return shape_; }

    /// Half the width of a symmetric interval, at a row of size 1. It is infinite with under
    /// level / (1 - level) held-out rows.
    double margin(double level = 0.95) const {
        detail::require(level > 0 && level < 1, "the level is ", level,
                        ", but must be between 0 and 1");
        // 0.07 × 100 rounds to above 7, which must not cost a rank.
        const auto rank =
            static_cast<Index>(std::ceil(static_cast<double>(count_ + 1) * level * (1 - 1e-15)));
        if (rank > count_) return detail::infinity;
        return errors_[(rank - 1) * errors_.size() / count_];
    }

    /// The reach on each side starts as the margin, and moves to the quantile of the signed errors,
    /// and on to that of a band's, as far as the number of errors in that tail warrants.
    IntervalReach reach(double level = 0.95) const {
        Sides all = Sides::Constant(margin(level));
        if (shape_.signed_errors && all.allFinite())
            all = towards(*shape_.signed_errors, level, all);
        // A quantile of a few groups or spells is uncertain, as a deviation from few rows is.
        const double rows = std::max(static_cast<double>(count_), 2.0);
        const double widening =
            shape_.design_effect > 1
                ? t_critical(level, std::max(rows / shape_.design_effect, 2.0)) /
                      t_critical(level, rows)
                : 1;
        IntervalReach found;
        const auto add = [&](double centre, const Sides& sides) {
            found.below.knots.push_back(centre);
            found.above.knots.push_back(centre);
            found.below.values.push_back(widening * sides[0]);
            found.above.values.push_back(widening * sides[1]);
        };
        for (Index k = 0; const QuantileTable& band : shape_.bands)
            add(shape_.band_centres[k++], towards(band, level, all));
        if (shape_.bands.empty()) add(0, all);
        return found;
    }

    /// Intervals for new observations at the rows of `data`, about their predictions.
    template <Real T>
    Intervals around(const Dataset<T>& data, const Eigen::VectorXd& predictions,
                     double level = 0.95) const {
        const Eigen::ArrayXd sizes = shape_.size.at(data, predictions);
        const auto [below, above] = reach(level);
        Intervals found{predictions, predictions, predictions};
        for (Index i = 0; i < sizes.size(); ++i) {
            const double centre = predictions[i];
            found.lower[i] = std::max(centre - sizes[i] * below.at(centre), shape_.floor);
            found.upper[i] = std::max(centre + sizes[i] * above.at(centre), shape_.floor);
        }
        return found;
    }

    /// The same where the intervals depend on no column, as those of one width do.
    Intervals around(const Eigen::VectorXd& predictions, double level = 0.95) const {
        const RowMatrix<double> none(predictions.size(), 0);
        return around(Dataset<>::without_target(none, Schema()), predictions, level);
    }

private:
    using Sides = Eigen::Array2d;  // below the prediction, and above it

    static constexpr Index rows_in_band = 300, most_bands = 10;

    template <Real T>
    static Conformal shaped(const HeldOut<T>& held_out, const Eigen::ArrayXd& errors) {
        const detail::Dependence dependence(held_out);
        const detail::ErrorSizeFit<T> fit(held_out, errors, dependence);
        const Eigen::ArrayXd scaled = errors / fit.sizes();
        const Index rows = scaled.size();
        Conformal made(scaled.matrix());
        IntervalShape& shape = made.shape_;
        shape.size = fit.result();
        shape.signed_errors = QuantileTable::of({scaled.data(), scaled.data() + rows});
        shape.design_effect =
            std::max(dependence.design_effect(scaled),
                     dependence.design_effect(scaled.abs() - scaled.abs().mean()));
        // A few rows cannot give intervals of 95%, and neither can they refute the t formula.
        shape.classical =
            dependence.nearly_independent() &&
            (std::isinf(made.margin()) ||
             (shape.size.factors.empty() && looks_normal(errors) &&
              std::ranges::all_of(shape.size.if_missing, [](double size) { return size < 1.5; })));

        const Index bands = std::min(rows / rows_in_band, most_bands);
        detail::List<Index> order = detail::first_indices(bands > 1 ? rows : 0);
        detail::sort_by(order, [&](Index i) { return held_out.predictions[i]; });
        for (Index band = 0; band < bands && bands > 1; ++band) {
            const Index begin = rows * band / bands, end = rows * (band + 1) / bands;
            detail::List<double> some;
            for (Index k = begin; k < end; ++k) some.push_back(scaled[order[k]]);
            shape.bands.push_back(QuantileTable::of(std::move(some)));
            shape.band_centres.push_back(held_out.predictions[order[(begin + end) / 2]]);
        }
        return made;
    }

    /// Jarque and Bera's test of skewness and kurtosis. Normal errors exceed 30 in under 1 of 400
    /// samples of any size.
    static bool looks_normal(const Eigen::ArrayXd& errors) {
        Eigen::ArrayXd z = errors - errors.mean();
        z /= z.abs().maxCoeff();
        z /= std::sqrt(z.square().mean());
        const double skewness = z.cube().mean(), excess = z.square().square().mean() - 3;
        return !(static_cast<double>(z.size()) * (skewness * skewness / 6 + excess * excess / 24) >
                 30);
    }

    /// `prior` counts for as much as four errors beyond each quantile. The two tails are equal,
    /// unless the interval would then leave out the prediction itself.
    Sides towards(const QuantileTable& errors, double level, const Sides& prior) const {
        const double tail = (1 - level) / 2, negative = errors.chance_below(0);
        const double start = std::clamp(tail, negative - level, negative);
        const Sides own = Sides(-errors.at(start), errors.at(start + level)).max(0);
        const double beyond = static_cast<double>(errors.count) / shape_.design_effect * tail;
        return (beyond * own + 4 * prior) / (beyond + 4);
    }

    Index count_ = 0;
    detail::List<double> errors_;
    IntervalShape shape_;
};

}  // namespace ockham
