#pragma once

// From held-out errors to the reach of intervals.

#include <ockham/validate/conformal.hpp>
#include <ockham/validate/detail/error_size_fit.hpp>

#include <numbers>

namespace ockham {
namespace detail {

/// A size in proportion to the prediction, if the errors are clearly shares of it. A fitted curve
/// would find that only roughly from few rows, and would level off beyond the last of them.
///
/// For Laplace errors of sizes s, the log-likelihood is -Σ log s - n log(mean |e / s|), and the
/// first term is 0 when the sizes' geometric mean is 1.
inline std::optional<SizeFactor> proportional_size(const Eigen::ArrayXd& errors,
                                                   const Eigen::VectorXd& predictions) {
    const double low = predictions.minCoeff(), far = 1000 * predictions.maxCoeff();
    if (!(low > 0 && std::isfinite(far))) return std::nullopt;
    const double typical = std::exp(predictions.array().log().mean());
    const double relative = typical * (errors / predictions.array()).abs().mean();
    const double gain =
        static_cast<double>(errors.size()) * std::log(errors.abs().mean() / relative);
    if (!(gain > 5)) return std::nullopt;
    return SizeFactor{.knots = std::vector{low, far},
                      .values = std::vector{low / typical, far / typical}};
}

}  // namespace detail

OCKHAM_INLINE QuantileTable QuantileTable::of(detail::List<double> sample) {
    std::sort(sample.begin(), sample.end());
    const Index size = sample.size();
    if (size <= max_kept) return {size, std::move(sample)};
    QuantileTable table{size};
    for (int k = 0; k < max_kept; ++k) {
        const double share = (1 - std::cos(std::numbers::pi * k / (max_kept - 1))) / 2;
        const double value = detail::value_at(sample.data(), share * static_cast<double>(size - 1));
        table.values.push_back(k > 0 ? std::max(value, table.values.back()) : value);
    }
    return table;
}

OCKHAM_INLINE Conformal::Conformal(const Eigen::VectorXd& residuals) : count_(residuals.size()) {
    detail::List<double> sizes(count_);
    for (Index i = 0; i < count_; ++i)
        sizes[i] = std::isnan(residuals[i]) ? detail::infinity : std::abs(residuals[i]);
    std::sort(sizes.begin(), sizes.end());
    errors_.resize(std::min(count_, max_kept));
    for (Index i = 0; i < errors_.size(); ++i)
        errors_[i] = sizes[detail::divide_up((i + 1) * count_, errors_.size()) - 1];
}

template <Real T>
Conformal::Conformal(const HeldOut<T>& held_out) {
    const Eigen::ArrayXd errors = held_out.errors();
    *this = errors.size() > 0 && errors.allFinite() ? shaped(held_out, errors)
                                                    : Conformal(errors.matrix());
    if (held_out.data.target_summary().low >= 0) shape_.floor = 0;
}

OCKHAM_INLINE Conformal::Conformal(Index rows, std::vector<double> kept, IntervalShape form)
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
    detail::require(centres.size() == std::ssize(shape_.bands) && std::ranges::is_sorted(centres) &&
                        detail::all_finite(centres.data(), centres.size()),
                    "the bands of held-out errors need ascending centres, one each");
    detail::require(shape_.design_effect >= 1 && shape_.floor < detail::infinity,
                    "the design effect must be at least 1, and the floor a number");
}

OCKHAM_INLINE double Conformal::margin(double level) const {
    detail::require(level > 0 && level < 1, "the level is ", level,
                    ", but must be between 0 and 1");
    // 0.07 × 100 rounds to above 7, which must not cost a rank.
    const auto rank =
        static_cast<Index>(std::ceil(static_cast<double>(count_ + 1) * level * (1 - 1e-15)));
    if (rank > count_) return detail::infinity;
    return errors_[(rank - 1) * errors_.size() / count_];
}

OCKHAM_INLINE IntervalReach Conformal::reach(double level) const {
    Sides all = Sides::Constant(margin(level));
    if (shape_.signed_errors && all.allFinite()) all = towards(*shape_.signed_errors, level, all);
    // A quantile of a few groups or spells is uncertain, as a deviation from few rows is.
    const double rows = std::max(static_cast<double>(count_), 2.0);
    const double widening = shape_.design_effect > 1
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

template <Real T>
Intervals Conformal::around(const Dataset<T>& data, const Eigen::VectorXd& predictions,
                            double level) const {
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

OCKHAM_INLINE Intervals Conformal::around(const Eigen::VectorXd& predictions, double level) const {
    const RowMatrix<double> none(predictions.size(), 0);
    return around(Dataset<>::without_target(none, Schema()), predictions, level);
}

template <Real T>
Conformal Conformal::shaped(const HeldOut<T>& held_out, const Eigen::ArrayXd& errors) {
    const detail::Dependence dependence(held_out);
    const std::optional<SizeFactor> share = detail::proportional_size(errors, held_out.predictions);
    Eigen::ArrayXd scaled = errors;
    for (Index i = 0; share && i < scaled.size(); ++i)
        scaled[i] /= share->at(held_out.predictions[i]);
    const detail::ErrorSizeFit<T> fit(held_out, scaled, dependence);
    scaled /= fit.sizes();
    const Index rows = scaled.size();
    Conformal made(scaled.matrix());
    IntervalShape& shape = made.shape_;
    shape.size = fit.result();
    if (share) shape.size.factors.push_back(*share);
    shape.signed_errors = QuantileTable::of({scaled.data(), scaled.data() + rows});
    shape.design_effect = std::max(dependence.design_effect(scaled),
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

OCKHAM_INLINE bool Conformal::looks_normal(const Eigen::ArrayXd& errors) {
    Eigen::ArrayXd z = errors - errors.mean();
    z /= z.abs().maxCoeff();
    z /= std::sqrt(z.square().mean());
    const double skewness = z.cube().mean(), excess = z.square().square().mean() - 3;
    return !(static_cast<double>(z.size()) * (skewness * skewness / 6 + excess * excess / 24) > 30);
}

OCKHAM_INLINE Conformal::Sides Conformal::towards(const QuantileTable& errors, double level,
                                                  const Sides& prior) const {
    const double tail = (1 - level) / 2, negative = errors.chance_below(0);
    const double start = std::clamp(tail, negative - level, negative);
    const Sides own = Sides(-errors.at(start), errors.at(start + level)).max(0);
    const double beyond = static_cast<double>(errors.count) / shape_.design_effect * tail;
    return (beyond * own + 4 * prior) / (beyond + 4);
}

}  // namespace ockham
