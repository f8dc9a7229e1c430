#pragma once

// Many sets of parameters give the same curve: a width may change its sign, a phase gain a turn,
// two peaks trade places. This picks the conventional one, with positive widths and amplitudes,
// phases near 0 and peaks from left to right. Each change is tried, and kept only if the curve
// stays the same.

#include <ockham/symbolic/detail/periodogram.hpp>
#include <ockham/symbolic/detail/variable_projection.hpp>

namespace ockham::detail::symbolic::curve {

class CanonicalSolution {
public:
    /// Where `given` has a value and not NaN, its sign and its period are the ones to keep.
    CanonicalSolution(VariableProjection& problem, Solution found, Vector given)
        : problem_(problem),
          curve_(problem.curve()),
          given_(std::move(given)),
          now_(std::move(found)),
          terms_(curve_.terms()),
          turns_(Vector::Zero(curve_.size())) {
        for (const Index k : curve_.nonlinear()) turns_[k] = turn_of(k);
    }

    Solution operator()() && {
        for (int pass = 0; pass < 2; ++pass) {
            for (const Index k : curve_.nonlinear()) {
                if (turns_[k] > 0) shift_phase(k);
            }
            for (const List<Index>& term : terms_) flip_signs(term);
            flip_signs(curve_.nonlinear());
            for (Index a = 0; a < terms_.size(); ++a) {
                for (Index b = a + 1; b < terms_.size(); ++b) order_terms(terms_[a], terms_[b]);
            }
        }
        return std::move(now_);
    }

private:
    /// If parameter k is a phase, how much of it makes a full turn; otherwise 0. A phase adds the
    /// same to a wave's argument on every row, in proportion to its value.
    double turn_of(Index k) const {
        const Observations& rows = problem_.rows();
        for (Index root = 1; root < curve_.shape().size(); ++root) {
            if (!is_wave(curve_.shape()[root].operation)) continue;
            const auto slope = [&](Index row, double step) {
                const auto angle = [&](double shift) {
                    Vector values = now_.values;
                    values[k] += shift;
                    return rows.x->value_of(curve_.at(values).at(root - 1), row, curve_.customs());
                };
                return (angle(step) - angle(0)) / step;
            };
            const double step = 0x1p30 * std::max(1.0, std::abs(now_.values[k]));
            const double first = slope(0, step);
            const auto agrees = [&](double other) { return std::abs(other / first - 1) < 1e-12; };
            if (agrees(slope(rows.size() / 2, 2 * step)) && agrees(slope(rows.size() - 1, step)))
                return full_turn / std::abs(first);
        }
        return 0;
    }

    bool has_wrong_sign(Index k, double value) const {
        return given_[k] < 0 ? value > 0 : value < 0;
    }

    /// The middle of the turn that phase k should lie in: 0, unless it is given or bounded.
    double middle_of(Index k) const {
        const double half = turns_[k] / 2, wanted = std::isnan(given_[k]) ? 0 : given_[k];
        return std::min(std::max(wanted, curve_.low()[k] + half), curve_.high()[k] - half);
    }

    /// How far `values` are from the convention. The signs of widths and frequencies count most,
    /// then those of amplitudes, and then the sizes of phases.
    double penalty(const Vector& values) const {
        double sum = 0;
        for (const Index k : curve_.linear()) sum += has_wrong_sign(k, values[k]) ? 1 : 0;
        for (const Index k : curve_.nonlinear()) {
            if (turns_[k] > 0) {
                const double turns = std::abs(values[k] - middle_of(k)) / turns_[k];
                sum += turns > 0.5 ? 1e6 : turns / 100;
            } else if (has_wrong_sign(k, values[k])) {
                sum += 1000;
            }
        }
        return sum;
    }

    /// `values` with their linear parameters solved for, if that is allowed and the same curve.
    std::optional<Solution> equivalent(const Vector& values) {
        if (curve_.clamped(values) != values) return std::nullopt;
        Solution other = problem_.solve(values);
        const double tolerance = 1e-4 * std::sqrt(now_.error) + 1e3 * problem_.rows().rounding();
        if (!other.finite() || (other.residuals - now_.residuals).norm() > tolerance)
            return std::nullopt;
        other.converged = now_.converged;
        return other;
    }

    void offer(const Vector& values) {
        std::optional<Solution> other = equivalent(values);
        if (other && penalty(other->values) < penalty(now_.values)) now_ = *std::move(other);
    }

    double wrapped(Index k, double phase) const {
        return middle_of(k) + std::remainder(phase - middle_of(k), turns_[k]);
    }

    /// Half a turn changes the sign of a sine, and a quarter that of its square, up to a constant.
    void shift_phase(Index k) {
        const Vector start = now_.values;
        for (const double share : {0.0, 0.5, 0.25, 0.75}) {
            Vector values = start;
            values[k] = wrapped(k, start[k] + share * turns_[k]);
            offer(values);
        }
    }

    /// Tries every combination of correcting wrong signs, and of negating phases or shifting them
    /// by π.
    void flip_signs(const List<Index>& parameters) {
        const Vector start = now_.values;
        List<std::pair<Index, bool>> moves;  // a parameter, and whether to turn and not negate it
        for (const Index k : parameters) {
            if (turns_[k] == 0 && has_wrong_sign(k, start[k])) moves.emplace_back(k, false);
        }
        const Index signs = std::min<Index>(moves.size(), 8);
        for (const bool turn : {false, true}) {
            for (const Index k : parameters) {
                if (turns_[k] > 0) moves.emplace_back(k, turn);
            }
        }
        const Index count = std::min<Index>(moves.size(), 8);
        for (Index chosen = 1; chosen < Index{1} << count; ++chosen) {
            if (chosen % (Index{1} << signs) == 0) continue;
            Vector values = start;
            for (Index j = 0; j < count; ++j) {
                if ((chosen >> j & 1) == 0) continue;
                const auto [k, turn] = moves[j];
                values[k] = turn ? values[k] + turns_[k] / 2 : -values[k];
                if (turns_[k] > 0) values[k] = wrapped(k, values[k]);
            }
            offer(values);
        }
    }

    /// Whether parameter k is added to a variable or subtracted from one, as a peak's place is.
    bool is_place(Index k) const {
        const Expression& tree = curve_.shape();
        for (Index root = 2; root < tree.size(); ++root) {
            const Nodes part = tree.at(root);
            if (is_sum(top(part)) && part.size() == 3 && has_variables(part) &&
                contains(curve_.nonlinear_in(part), k))
                return turns_[k] == 0;
        }
        return false;
    }

    /// Puts two like terms in the order of their given values, or else of their places or their
    /// first parameters.
    void order_terms(const List<Index>& first, const List<Index>& second) {
        List<Index> a = first, b = second;
        std::erase_if(a, [&](Index k) { return contains(second, k); });
        std::erase_if(b, [&](Index k) { return contains(first, k); });
        if (a.empty() || a.size() != b.size()) return;
        const Index place = find_if(a, [&](Index k) { return is_place(k); });
        const Index key = place < a.size() ? place : 0;
        Vector swapped = now_.values;
        for (Index j = 0; j < a.size(); ++j) std::swap(swapped[a[j]], swapped[b[j]]);
        const auto distance = [&](const Vector& values) {
            double sum = 0;
            for (const Index k : {a[key], b[key]})
                sum += std::isnan(given_[k]) ? 0 : std::pow(values[k] - given_[k], 2);
            return std::pair(sum, values[a[key]]);
        };
        if (distance(swapped) >= distance(now_.values)) return;
        if (std::optional<Solution> other = equivalent(swapped)) now_ = *std::move(other);
    }

    VariableProjection& problem_;
    const Curve& curve_;
    Vector given_;
    Solution now_;
    List<List<Index>> terms_;
    Vector turns_;
};

}  // namespace ockham::detail::symbolic::curve
