#pragma once

#include <ockham/prepare/detail/monomials.hpp>
#include <ockham/prepare/transformer.hpp>

namespace ockham {
namespace detail {

/// The natural cubic splines that are 1 at one knot and 0 at the others, for each knot but the
/// first. A coefficient is then the curve's rise from the first knot to its own.
class CardinalSplines {
public:
    CardinalSplines() = default;

    explicit CardinalSplines(List<double> at);

    const List<double>& knots() const { return knots_; }
    /// The second derivative, at knot k, of the spline that is 1 at knot j.
    double bend(Index k, Index j) const { return bends_[k][j]; }
    /// The width of an interval, as a share of all.
    double gap(Index k) const {
        return (knots_[k + 1] - knots_[k]) / std::abs(knots_.back() - knots_[0]);
    }

    template <Real T>
    void evaluate(double x, T* out) const {
        const Index k = interval_of(x);
        const double right = (x - knots_[k]) / (knots_[k + 1] - knots_[k]), left = 1 - right;
        // u³ - u inside the interval, and its tangents beyond.
        const auto cubic = [&](double u) {
            const double inside = std::clamp(u, 0.0, 1.0);
            return (inside * inside * (3 * u - 2 * inside) - u) * gap(k) * gap(k) / 6;
        };
        const double from_left = cubic(left), from_right = cubic(right);
        for (Index j = 1; j < knots_.size(); ++j) {
            const double chord = (j == k ? left : 0) + (j == k + 1 ? right : 0);
            out[j - 1] =
                static_cast<T>(chord + from_left * bends_[k][j] + from_right * bends_[k + 1][j]);
        }
    }

    /// The derivative of Σ weight × spline at x; 0 if x is missing.
    double slope(double x, const double* weights) const {
        if (std::isnan(x)) return 0;
        const Index k = interval_of(x);
        const double width = knots_[k + 1] - knots_[k],
                     right = std::clamp((x - knots_[k]) / width, 0.0, 1.0);
        const auto of_cubic = [&](double u) { return (3 * u * u - 1) * gap(k) * gap(k) / 6; };
        double sum = 0;
        for (Index j = 1; j < knots_.size(); ++j) {
            const double chord = j == k ? -1 : j == k + 1 ? 1 : 0;
            sum += weights[j - 1] * (chord - of_cubic(1 - right) * bends_[k][j] +
                                     of_cubic(right) * bends_[k + 1][j]);
        }
        return sum / width;
    }

private:
    Index interval_of(double x) const {
        return std::upper_bound(knots_.begin() + 1, knots_.end() - 1, x) - knots_.begin() - 1;
    }

    List<double> knots_;
    List<List<double>> bends_;  // at each knot, each spline's second derivative
};

}  // namespace detail

/// Replaces each column `x` that has knots by the splines `ns(x,1)`, `ns(x,2)`, ...
template <Real T>
class SplinesModel : public Transformer<SplinesModel<T>, T> {
    using Base = Transformer<SplinesModel, T>;
    friend Base;

public:
    /// `all_knots` has the knots of each column, or none for one that passes unchanged.
    SplinesModel(const Schema& columns, const std::vector<std::vector<double>>& all_knots)
        : Base(columns, outputs(columns, all_knots)) {
        for (const std::vector<double>& at : all_knots) {
            splines_.push_back(at.empty() ? detail::CardinalSplines()
                                          : detail::CardinalSplines(at));
        }
    }

    /// The knots of a column, with the two at its ends.
    const std::vector<double>& knots(std::string_view column) const {
        return splines_[this->schema().find(column)].knots();
    }
    /// The splines of one column.
    const detail::CardinalSplines& basis(Index column) const { return splines_[column]; }

    /// Its link in the chain rule; see `Transformer`.
    Eigen::VectorXd input_gradient(const T* in, const Eigen::VectorXd& by_output) const {
        Eigen::VectorXd slopes = Eigen::VectorXd::Zero(this->schema().size());
        const double* weights = by_output.data();
        for (Index j = 0; j < slopes.size(); ++j) {
            const Index knots = splines_[j].knots().size();
            slopes[j] = knots == 0 ? *weights : splines_[j].slope(in[j], weights);
            weights += knots == 0 ? 1 : knots - 1;
        }
        return slopes;
    }

private:
    static Schema outputs(const Schema& columns, const std::vector<std::vector<double>>& all_knots);

    void transform_row(const T* in, T* out) const {
        for (const detail::CardinalSplines& splines : splines_) {
            if (splines.knots().empty()) {
                *out++ = *in++;
            } else {
                splines.evaluate(*in++, out);
                out += splines.knots().size() - 1;
            }
        }
    }

    detail::List<detail::CardinalSplines> splines_;
};

/// Natural cubic splines, which are straight beyond their outer knots. They span what R's `ns`
/// does.
struct Splines {
    /// The terms for each column. Its knots are its ends and evenly spaced quantiles, less repeats.
    Index degrees_of_freedom = 4;
    /// If empty, every numeric column.
    std::vector<std::string> columns = {};
    /// If given, these replace the quantiles and the ends.
    std::vector<double> knots = {};

    /// Places each column's knots.
    template <Real T>
    SplinesModel<T> fit(const Dataset<T>& given) const;

private:
    /// R's default quantiles; none for a column with under two values.
    template <Real T>
    std::vector<double> quantiles(const Dataset<T>& data, Index column) const;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/prepare/detail/spline_knots.hpp>
#endif
