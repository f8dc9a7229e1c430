#pragma once

// Draws starting values on the scales of the data, from the formula's structure alone. A goal for
// its magnitude is passed from each operation down to its operands: the argument of exp should be
// near 1, that of a sine should have a frequency found in the residuals, and the two sides of a sum
// should be comparable at some row. So, in any units, m in x − m becomes a position among the rows,
// s in (x − m)/s a distance between rows, and k in exp(−k t) the inverse of a time.

#include <ockham/symbolic/detail/curve.hpp>
#include <ockham/symbolic/detail/observations.hpp>
#include <ockham/symbolic/detail/periodogram.hpp>
#include <ockham/symbolic/detail/probabilities.hpp>

namespace ockham::detail::symbolic::curve {

class StartingValues {
public:
    /// All three must outlive it, and the rows be sorted.
    StartingValues(const Curve& curve, const Observations& rows, Random& generator)
        : curve_(curve), rows_(rows), generator_(generator), chances_(rows.y) {}

    /// Places and frequencies will be drawn where these weighted residuals are large.
    void aim_at(const Vector& residuals) {
        residuals_ = residuals;
        chances_ = RowChances(residuals);
        periodograms_.clear();
    }

    /// `values` with new ones for the parameters `open`.
    Vector draw(Vector values, const List<Index>& open) {
        values_ = std::move(values);
        open_ = open;
        tree_ = curve_.at(values_, curve_.linear());
        anchor_ = generator_.chance(chance::start::from_first_row) ? 0 : any_row();
        propagate(tree_, {rows_.y[any_row()], Goal::size});
        work_ += static_cast<double>(200 * tree_.size());
        return values_;
    }

    /// As `VariableProjection::work`.
    double work() const { return work_; }

private:
    /// The value that a part of the formula should have, if a parameter can scale it.
    struct Goal {
        enum Kind {
            size,   ///< About ±`value`.
            exact,  ///< `value`, with its sign.
            angle   ///< An argument of a wave, in which one radian is `value`.
        };
        double value = 1;
        Kind kind = size;
    };

    Index any_row() { return generator_.below(rows_.size()); }
    double between(double low, double high) {
        return std::exp(generator_.uniform(std::log(low), std::log(high)));
    }
    double any_sign(double positive) { return generator_.chance(positive) ? 1 : -1; }
    /// Mostly within a decade of 1.
    double moderate() {
        return generator_.chance(chance::start::within_a_decade) ? between(0.2, 5)
                                                                 : between(0.01, 100);
    }

    /// Whether a node is a parameter that is still to be drawn. Other numbers have the index −1.
    bool is_open(const Node& node) const {
        return node.operation == Operation::number && contains(open_, node.index);
    }
    bool has_open(Nodes part) const {
        return any_of(part, [&](const Node& node) { return is_open(node); });
    }
    double value_of(Nodes part, Index row) const {
        return rows_.x->value_of(part, row, curve_.customs());
    }

    /// Whether open parameters can give `part` any size.
    bool scalable(Nodes part) const {
        if (part.size() == 1) return is_open(part[0]);
        if (!has_variables(part)) return has_open(part);
        switch (top(part)) {
            case Operation::multiply:
            case Operation::divide: return scalable(left(part)) || scalable(right(part));
            case Operation::add:
            case Operation::subtract: return scalable(left(part)) && scalable(right(part));
            case Operation::power: return scalable(left(part));
            case Operation::negate:
            case Operation::square:
            case Operation::sqrt:
            case Operation::abs: return scalable(right(part));
            default: return false;
        }
    }

    /// Whether the right operand is settled first, and the left then fitted to it.
    bool right_leads(Nodes part) const {
        const auto rank = [&](Nodes side) {
            return (scalable(side) ? 2 : 0) + (has_variables(side) ? 0 : 1);
        };
        return rank(right(part)) < rank(left(part));
    }

    void propagate(Nodes part, Goal goal) {
        if (!has_open(part)) return;
        if (part.size() == 1) return assign(part[0].index, goal);
        const Nodes last = right(part);
        const double magnitude = std::abs(goal.value);
        const bool constant = !has_variables(part);
        switch (top(part)) {
            case Operation::add:
            case Operation::subtract:
            case Operation::min:
            case Operation::max: return propagate_sum(part, goal);
            case Operation::multiply:
            case Operation::divide: return propagate_product(part, goal);
            case Operation::power: return propagate_power(left(part), last, goal);
            case Operation::negate: return propagate(last, {-goal.value, goal.kind});
            case Operation::abs: return propagate(last, {magnitude});
            case Operation::square: return propagate(last, {std::sqrt(magnitude)});
            case Operation::sqrt: return propagate(last, {magnitude * magnitude, Goal::exact});
            case Operation::exp:
                return propagate(
                    last, constant ? Goal{std::log(magnitude), Goal::exact} : Goal{moderate()});
            case Operation::log:
                return propagate(last, {constant ? std::exp(goal.value) : moderate(), Goal::exact});
            case Operation::log10:
                return propagate(last,
                                 {constant ? std::pow(10, goal.value) : moderate(), Goal::exact});
            case Operation::sin:
            case Operation::cos:
            case Operation::tan: return propagate(last, {1, Goal::angle});
            case Operation::asin:
            case Operation::acos: return propagate(last, {between(0.02, 1)});
            case Operation::custom_binary: propagate(left(part), {moderate()}); [[fallthrough]];
            default: return propagate(last, {moderate()});
        }
    }

    void assign(Index k, Goal goal) {
        double value = goal.value;
        if (goal.kind == Goal::size) value = std::abs(value) * any_sign(chance::start::positive);
        if (goal.kind == Goal::angle) value *= generator_.uniform(-0.5, 0.5) * full_turn;
        if (!std::isfinite(value) || value == 0) value = moderate();
        const double low = curve_.low()[k], high = curve_.high()[k];
        if (!curve_.allows(k, value)) value = -value;
        if (!curve_.allows(k, value)) {
            const double bound = std::isfinite(low) ? low : high;
            const double inwards = (std::abs(bound) + std::abs(value)) * between(0.001, 10);
            value = std::isfinite(high - low) ? generator_.uniform(low, high)
                    : std::isfinite(low)      ? low + inwards
                                              : high - inwards;
        }
        values_[k] = value;
        std::erase(open_, k);
        for (Node& node : tree_) {
            if (node.operation == Operation::number && node.index == k) node.value = value;
        }
    }

    void propagate_sum(Nodes part, Goal goal) {
        const bool swapped = right_leads(part);
        const Nodes lead = swapped ? right(part) : left(part);
        const Nodes other = swapped ? left(part) : right(part);
        propagate(lead, goal);
        if (!has_open(other)) return;
        // A linear parameter will be solved for, so the size of its side says nothing.
        const bool unrelated = count_fitted(part) > 0 || !scalable(other);
        if (unrelated || goal.kind == Goal::angle) return propagate(other, goal);

        const double cancelling = top(part) == Operation::add ? -1 : 1;
        const bool shifts = has_variables(lead) && !has_variables(other);
        if (!shifts) return propagate(other, {measure(lead) * moderate()});
        const double choice = generator_.uniform();
        constexpr double among = chance::start::offset_among_rows;
        if (choice < (cancelling > 0 ? among : 1 - among))
            return propagate(other, {cancelling * place_in(lead), Goal::exact});
        if (choice < 1 - chance::start::offset_beyond_rows)
            return propagate(other, {measure(lead) * moderate()});
        propagate(other, {cancelling * place_beside(lead), Goal::exact});
    }

    void propagate_product(Nodes part, Goal goal) {
        const bool swapped = right_leads(part), divides = top(part) == Operation::divide;
        const Nodes lead = swapped ? right(part) : left(part);
        const Nodes other = swapped ? left(part) : right(part);
        const bool amplitude = count_fitted(lead) > 0;
        propagate(lead, amplitude ? goal : Goal{moderate()});
        if (!has_open(other)) return;

        // The wish is for lead × other, other / lead or lead / other.
        const bool lead_divides = divides && swapped, other_divides = divides && !swapped;
        double rest = goal.value;
        if (goal.kind == Goal::angle && has_variables(lead) && !lead_divides) {
            rest *= frequency_in(lead);
            goal.kind = Goal::exact;
        } else if (!amplitude) {
            rest = lead_divides ? rest * measure(lead) : rest / measure(lead);
        }
        propagate(other, {other_divides ? 1 / rest : rest, goal.kind});
    }

    void propagate_power(Nodes base, Nodes exponent, Goal goal) {
        const double logarithm = std::log(std::abs(goal.value));
        if (!has_variables(base) && !has_open(base)) {
            const double unit = std::log(std::abs(value_of(base, 0)));
            return propagate(exponent, has_variables(exponent)
                                           ? Goal{moderate() / unit}
                                           : Goal{logarithm / unit, Goal::exact});
        }
        if (has_variables(exponent) && !has_variables(base)) {
            propagate(exponent, {moderate()});
            const double rate = any_sign(chance::even) * moderate() / measure(exponent);
            return propagate(base, {std::exp(rate), Goal::exact});
        }
        propagate(exponent, {between(0.3, 5)});
        propagate(base, {std::exp(logarithm / measure(exponent)), Goal::exact});
    }

    /// A value of `part` at or between rows, which later distances are measured from.
    double place_in(Nodes part) {
        anchor_ = chances_.row_at(generator_.uniform());
        const Index next =
            anchor_ + 1 < rows_.size() ? anchor_ + 1 : std::max<Index>(anchor_ - 1, 0);
        return std::lerp(value_of(part, anchor_), value_of(part, next), generator_.uniform());
    }

    /// A value beyond those of `part` at either end of the rows.
    double place_beside(Nodes part) {
        anchor_ = generator_.chance(chance::even) ? 0 : rows_.size() - 1;
        const double edge = value_of(part, anchor_);
        return edge + (edge - value_of(part, rows_.size() - 1 - anchor_)) * between(0.002, 5);
    }

    /// A typical magnitude of `part`: its value at a random row, or its change from the anchor row
    /// to there. The distance from the anchor is log-uniform, to cover all scales from the spacing
    /// of the rows to their span.
    double measure(Nodes part) {
        if (!has_variables(part)) return value_of(part, 0);
        for (int attempt = 0; attempt < 4; ++attempt) {
            const auto reach = static_cast<Index>(between(1, static_cast<double>(rows_.size())));
            Index row = anchor_ + (generator_.chance(chance::even) ? reach : -reach);
            if (row < 0 || row >= rows_.size()) row = 2 * anchor_ - row;
            if (row < 0 || row >= rows_.size() || generator_.chance(chance::start::distant_row))
                row = any_row();
            double value = value_of(part, row);
            if (generator_.chance(chance::start::difference)) value -= value_of(part, anchor_);
            if (std::isnormal(value)) return value;
        }
        return 1;
    }

    /// The periodogram of the residuals over `time`. Equal expressions for the time share one.
    const Periodogram& periodogram_over(Nodes time) {
        const Expression written =
            Nodes(curve_.shape())
                .subspan(static_cast<std::size_t>(time.data() - tree_.data()), time.size());
        for (const auto& [key, spectrum] : periodograms_) {
            if (key == written) return spectrum;
        }
        Vector times(rows_.size());
        for (Index i = 0; i < times.size(); ++i) times[i] = value_of(time, i);
        const Vector weighted =
            residuals_.cwiseProduct(rows_.root_weight / rows_.root_weight.maxCoeff());
        periodograms_.emplace_back(
            written, periodogram(times, weighted, std::max(rows_.size(), rows_.population)));
        const Periodogram& spectrum = periodograms_.back().second;
        work_ += static_cast<double>(40 * spectrum.cells + 100 * rows_.size());
        return spectrum;
    }

    /// Radians for each unit of `time`: mostly a peak of the residuals' periodogram, or the
    /// fundamental of which that may be a harmonic.
    double frequency_in(Nodes time) {
        const Periodogram& spectrum = periodogram_over(time);
        if (spectrum.lowest == 0) return moderate();
        if (spectrum.peaks.empty() || generator_.chance(chance::start::any_frequency))
            return between(spectrum.lowest / 8, spectrum.highest);
        const auto count = static_cast<double>(spectrum.peaks.size());
        const double rank =
            generator_.chance(chance::start::highest_peak) ? 1 : between(1, count + 1);
        const double peak =
            spectrum.peaks[std::min(static_cast<Index>(rank), spectrum.peaks.size()) - 1];
        const auto harmonic =
            generator_.chance(chance::start::fundamental) ? 1 : 2 + generator_.below(2);
        return (peak + spectrum.lowest * generator_.uniform(-0.15, 0.15)) /
               static_cast<double>(harmonic);
    }

    const Curve& curve_;
    const Observations& rows_;
    Random& generator_;
    Vector residuals_;
    RowChances chances_;
    List<std::pair<Expression, Periodogram>> periodograms_;
    double work_ = 0;

    // The draw under way. The tree's marked numbers are the linear parameters.
    Expression tree_;
    Vector values_;
    List<Index> open_;
    Index anchor_ = 0;
};

}  // namespace ockham::detail::symbolic::curve
