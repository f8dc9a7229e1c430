#pragma once

// Learns from held-out errors how their size varies from row to row.

#include <ockham/core/detail/order.hpp>
#include <ockham/validate/detail/dependence.hpp>
#include <ockham/validate/error_size.hpp>

namespace ockham::detail {

/// The mean of some relative errors near each knot, or at each label. A row between two knots
/// counts towards both, by its nearness to them.
struct LocalMeans {
    Eigen::ArrayXd weights, squared_weights, sums;

    explicit LocalMeans(Index count)
        : weights(Eigen::ArrayXd::Zero(count)), squared_weights(weights), sums(weights) {}

    void add(double position, double value) {
        const auto k = static_cast<Index>(position);
        const double part = position - static_cast<double>(k);
        add_at(k, 1 - part, value);
        if (part > 0) add_at(k + 1, part, value);
    }

    /// The means that rest on any rows, less one.
    double freedom() const { return static_cast<double>((weights > 0).count() - 1); }
    /// Σ n (mean - 1)², where n is the effective number of rows of a mean.
    double scatter() const {
        return (weights > 0).select((sums - weights).square() / squared_weights, 0).sum();
    }
    /// The means as if each also had `prior` rows of value 1.
    List<double> shrunk(double prior) const {
        const Eigen::ArrayXd means = (sums + prior) / (weights + prior);
        return {means.data(), means.data() + means.size()};
    }

private:
    void add_at(Index k, double weight, double value) {
        weights[k] += weight;
        squared_weights[k] += weight * weight;
        sums[k] += weight * value;
    }
};

/// Builds an `ErrorSize` in stages. Each takes the input along which |error| / size varies most
/// clearly, and keeps its factor only if that also fits rows which had no part in it.
template <Real T>
class ErrorSizeFit {
public:
    ErrorSizeFit(const HeldOut<T>& held_out, const Eigen::ArrayXd& errors,
                 const Dependence& dependence)
        : held_out_(held_out),
          dependence_(dependence),
          part_(dependence.parts(parts)),
          mean_error_(errors.abs().mean()),
          // The small constant keeps the size above 0 where a model is exact.
          absolute_(errors.abs() / mean_error_ + 0.01),
          smooth_(Eigen::ArrayXd::Ones(errors.size())),
          filled_(smooth_),
          if_missing_(held_out.data.cols(), 1.0) {
        if (!absolute_.allFinite()) return;
        fit_missing();
        if (rows() >= least_rows) fit_factors();
        fit_missing();
    }

    /// Each held-out row's size, by factors that were estimated without it.
    Eigen::ArrayXd sizes() const { return smooth_ * filled_; }

    /// The fitted function, on just the columns that it reads.
    ErrorSize result() const {
        ErrorSize size{.factors = factors_};
        std::vector<Column> columns;
        for (Index j = 0; j < if_missing_.size(); ++j) {
            bool read = if_missing_[j] > 1;
            for (Index f = 0; f < factors_.size(); ++f) {
                if (factors_[f].column != j) continue;
                size.factors.data()[f].column = std::ssize(columns);
                read = true;
            }
            if (!read) continue;
            const Column& column = held_out_.data.schema().column(j);
            columns.push_back({column.name, column.levels});
            size.if_missing.push_back(if_missing_[j]);
        }
        size.columns = Schema(std::move(columns));
        return size;
    }

private:
    static constexpr Index least_rows = 30, most_stages = 24, most_inputs = 24, parts = 10;

    /// The prediction or a column, with each row's position among its knots; NaN if it is missing.
    struct Input {
        SizeFactor factor = {};
        List<float> positions = {};
        /// `scatter` over its expectation where the input is irrelevant, and that ratio's freedom.
        double f = 0, freedom = 0;

        double evidence() const { return (f - 1) * std::sqrt(freedom); }
    };

    Index rows() const { return absolute_.size(); }
    double cell(Index i, Index column) const {
        if (column < 0) return held_out_.predictions[i];
        return held_out_.data.features()(held_out_.rows.data()[i], column);
    }

    /// Columns take their rows in turn, the most harmful first, so that a harmless column is not
    /// blamed for a row that lacks another too. A few rows say little, so their errors are pooled
    /// with the √(σ² + effect²) that losing the column would cause, and Student's t allows for the
    /// rest.
    void fit_missing() {
        constexpr double prior_rows = 6, deviations_a_mean = 1.25;  // σ / E|error|, if normal
        const Eigen::ArrayXd relative = absolute_ / smooth_;
        const auto mean_over = [&](const List<Index>& some) { return relative(some).mean(); };
        List<List<Index>> lacking(if_missing_.size());
        List<Index> order;
        for (Index j = 0; j < lacking.size(); ++j) {
            for (Index i = 0; held_out_.data.schema().summary(j).missing > 0 && i < rows(); ++i) {
                if (std::isnan(cell(i, j))) lacking[j].push_back(i);
            }
            if (!lacking[j].empty()) order.push_back(j);
        }
        if (order.empty()) return;
        sort_by(order, [&](Index j) { return -mean_over(lacking[j]); });
        List<List<Index>> own = lacking;
        List<bool> taken(rows(), false);
        for (const Index j : order) {
            std::erase_if(own[j], [&](Index i) { return taken[i]; });
            if (own[j].empty()) own[j] = lacking[j];
            for (const Index i : own[j]) taken[i] = true;
        }
        List<Index> complete = first_indices(rows());
        std::erase_if(complete, [&](Index i) { return taken[i]; });
        const double usual = complete.size() >= 5 ? mean_over(complete) : relative.mean();
        filled_.setOnes();
        for (const Index j : order) {
            const auto count = static_cast<double>(own[j].size());
            const double expected =
                std::hypot(1, effect_of(j) / (deviations_a_mean * usual * mean_error_));
            const double ratio =
                (count * mean_over(own[j]) / usual + prior_rows * expected) / (count + prior_rows);
            if_missing_[j] = std::max(1.0, ratio * t_critical(0.95, count + prior_rows) / 1.96);
            for (const Index i : lacking[j]) filled_[i] = std::max(filled_[i], if_missing_[j]);
        }
    }

    /// The deviation of the mean prediction along a column.
    double effect_of(Index column) const {
        const Eigen::ArrayXd centred = held_out_.predictions.array() - held_out_.predictions.mean();
        const LocalMeans means = means_along(input_of(column), centred);
        const double squares =
            (means.weights > 0).select(means.sums.square() / means.weights, 0).sum();
        return std::sqrt(squares / std::max(means.weights.sum(), 1.0));
    }

    /// About 0.4 √rows knots, at even quantiles that stop just short of the extremes.
    Input input_of(Index column) const {
        Input input{{column}, List<float>(rows())};
        List<double>& knots = input.factor.knots;
        const Index labels = column < 0 ? 0 : held_out_.data.schema().column(column).level_count();
        List<double> sample;
        for (Index i = 0; labels == 0 && i < rows(); i += divide_up(rows(), 2000)) {
            if (!std::isnan(cell(i, column))) sample.push_back(cell(i, column));
        }
        std::sort(sample.begin(), sample.end());
        const double count = std::clamp(std::round(0.4 * std::sqrt(rows())), 2.0, 16.0);
        for (int k = 0; k < count && !sample.empty(); ++k) {
            const double share = (k + 0.1) / (count - 0.8);
            const double knot =
                sample[std::llround(share * static_cast<double>(sample.size() - 1))];
            if (knots.empty() || knot > knots.back()) knots.push_back(knot);
        }
        input.factor.values.resize(std::max(labels, knots.size()));
        for (Index i = 0; i < rows(); ++i) {
            const double x = cell(i, column);
            const bool between = !knots.empty() && !std::isnan(x);
            const bool known = between || labels > 0;
            input.positions[i] = static_cast<float>(between ? position_among(knots, x)
                                                    : known ? x
                                                            : not_a_number);
        }
        return input;
    }

    /// Of all rows but those of the part `left_out`.
    LocalMeans means_along(const Input& input, const Eigen::ArrayXd& relative,
                           Index left_out = -1) const {
        LocalMeans means(input.factor.values.size());
        for (Index i = 0; i < rows(); ++i) {
            if (part_[i] != left_out && !std::isnan(input.positions[i]))
                means.add(input.positions[i], relative[i]);
        }
        return means;
    }

    void fit_factors() {
        const Index offered = held_out_.data.cols() + 1;
        List<Input> inputs(offered);
        parallel_for(offered, [&](Index j) { inputs[j] = input_of(j - 1); });
        for (Index stage = 0; stage < most_stages && !inputs.empty(); ++stage) {
            Eigen::ArrayXd relative = absolute_ / sizes();
            relative /= relative.mean();
            const double noise = (relative - 1).square().mean();
            parallel_for(inputs.size(), [&](Index k) {
                const LocalMeans means = means_along(inputs[k], relative);
                inputs[k].freedom = means.freedom();
                inputs[k].f = means.scatter() / means.freedom() / noise;
            });
            std::erase_if(inputs,
                          [](const Input& input) { return !(input.freedom > 0 && input.f >= 0); });
            sort_by(inputs, [](const Input& input) { return -input.evidence(); });
            if (stage > 0 && inputs.size() > most_inputs) inputs.resize(most_inputs);
            // The prediction is the usual suspect. The columns share one test (Bonferroni).
            const auto best = std::ranges::find_if(inputs, [&](const Input& input) {
                const double tests = input.factor.column < 0 ? 1 : static_cast<double>(offered);
                return f_tail(input.f, input.freedom, static_cast<double>(rows())) < 0.01 / tests;
            });
            if (best == inputs.end()) return;
            if (!take(*best, relative)) inputs.erase(best);
        }
    }

    /// Adds the input's factor, unless it fails on the rows that are left out of it.
    bool take(const Input& input, const Eigen::ArrayXd& relative) {
        // Empirical Bayes: a mean keeps about the share 1 - 1 / F of its distance from 1.
        const double prior = static_cast<double>(rows()) / (input.freedom + 1) / (input.f - 1);
        Eigen::ArrayXd factors = Eigen::ArrayXd::Ones(rows());
        parallel_for(parts, [&](Index part) {
            const List<double> values = means_along(input, relative, part).shrunk(prior);
            for (Index i = 0; i < rows(); ++i) {
                if (part_[i] == part && !std::isnan(input.positions[i]))
                    factors[i] = value_at(values.data(), input.positions[i]);
            }
        });
        // The gain in log likelihood, for errors that are Laplace's with that size.
        const Eigen::ArrayXd gains = relative - relative / factors - factors.log();
        if (!(gains.sum() > std::sqrt(dependence_.of_sum(gains - gains.mean()).value)))
            return false;
        smooth_ *= factors;
        factors_.push_back(input.factor);
        factors_.back().values = means_along(input, relative).shrunk(prior);
        return true;
    }

    const HeldOut<T>& held_out_;
    const Dependence& dependence_;
    List<Index> part_;
    double mean_error_;
    Eigen::ArrayXd absolute_;
    Eigen::ArrayXd smooth_;  // the product of each row's factors
    Eigen::ArrayXd filled_;  // the largest factor among its missing cells
    List<double> if_missing_;
    List<SizeFactor> factors_;
};

}  // namespace ockham::detail
