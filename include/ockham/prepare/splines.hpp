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
        const Index k =
            std::upper_bound(knots_.begin() + 1, knots_.end() - 1, x) - knots_.begin() - 1;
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

private:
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
