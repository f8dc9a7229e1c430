#pragma once

#include <ockham/detail/linalg/cholesky.hpp>
#include <ockham/prepare/detail/monomials.hpp>
#include <ockham/prepare/transformer.hpp>
#include <ockham/stats/detail/quantile.hpp>

namespace ockham {
namespace detail {

/// The natural cubic splines that are 1 at one knot and 0 at the others, for each knot but the
/// first. A coefficient is then the curve's rise from the first knot to its own.
class CardinalSplines {
public:
    CardinalSplines() = default;

    explicit CardinalSplines(List<double> at) : knots_(std::move(at)) {
        const Index count = knots_.size();
        require(count >= 2, "a spline has ", count, " knots, but needs at least 2");
        for (Index k = 1; k < count; ++k) {
            require(gap(k - 1) > 0, "the knot ", knots_[k], " follows ", knots_[k - 1],
                    ", but knots must be finite and ascending");
        }
        // Slopes match at knot k if h₋ m₋ + 2 (h₋ + h) m + h m₊ = 6 × (the change in chord slope),
        // for second derivatives m that are 0 at the ends. The system is tridiagonal.
        bends_ = Square<double>(count);
        List<double> pivots(count, infinity);
        for (Index k = 1; k + 1 < count; ++k) {
            const double before = gap(k - 1), after = gap(k), ratio = before / pivots[k - 1];
            bends_[k][k - 1] = 6 / before;
            bends_[k][k] = -6 / before - 6 / after;
            bends_[k][k + 1] = 6 / after;
            subtract_multiple(bends_[k], ratio, bends_[k - 1], count);
            pivots[k] = 2 * (before + after) - ratio * before;
        }
        for (Index k = count - 2; k > 0; --k) {
            for (Index j = 0; j < count; ++j)
                bends_[k][j] = (bends_[k][j] - gap(k) * bends_[k + 1][j]) / pivots[k];
        }
    }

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
    Square<double> bends_;  // at each knot, each spline's second derivative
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
    static Schema outputs(const Schema& columns,
                          const std::vector<std::vector<double>>& all_knots) {
        detail::require(std::ssize(all_knots) == columns.size(), "there are ", all_knots.size(),
                        " lists of knots for ", columns.size(), " columns");
        std::vector<Column> made;
        for (Index j = 0; const std::vector<double>& at : all_knots) {
            const Column& column = columns.column(j++);
            detail::require(at.empty() || !column.categorical(), "column '", column.name,
                            "' is categorical, but a spline needs numbers");
            if (at.empty()) made.push_back(column);
            for (std::size_t k = 1; k < at.size(); ++k)
                made.push_back({"ns(" + column.name + "," + std::to_string(k) + ")"});
        }
        return Schema(std::move(made));
    }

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
    SplinesModel<T> fit(const Dataset<T>& given) const {
        detail::require(degrees_of_freedom >= 1, "Splines.degrees_of_freedom is ",
                        degrees_of_freedom, ", but must be at least 1");
        const Dataset<T> data = detail::step_rows(given);
        detail::List<Index> chosen;
        for (const std::string& name : columns) chosen.push_back(data.schema().find(name));
        for (Index j = 0; columns.empty() && j < data.cols(); ++j) {
            if (!data.schema().column(j).categorical()) chosen.push_back(j);
        }
        const auto each =
            static_cast<double>(knots.empty() ? degrees_of_freedom : std::ssize(knots) - 1);
        detail::require_basis_fits(
            static_cast<double>(data.cols()) + (each - 1) * static_cast<double>(chosen.size()),
            data.rows());
        detail::List<std::vector<double>> all_knots(data.cols());
        detail::parallel_chunks(
            data.cols(), detail::columns_per_chunk(data.rows()), [&](Index begin, Index end) {
                for (const Index j : chosen) {
                    if (j >= begin && j < end)
                        all_knots[j] = knots.empty() ? quantiles(data, j) : knots;
                }
            });
        return {data.schema(), all_knots};
    }

private:
    /// R's default quantiles; none for a column with under two values.
    template <Real T>
    std::vector<double> quantiles(const Dataset<T>& data, Index column) const {
        if (!(data.schema().summary(column).deviation > 0)) return {};
        detail::List<double> values;
        values.reserve(data.rows());
        for (Index i = 0; i < data.rows(); ++i) {
            if (!std::isnan(data.features()(i, column)))
                values.push_back(data.features()(i, column));
        }
        Index settled = 0;  // the values before this rank are the lowest, and the last two asked
                            // for are in place
        const auto at_rank = [&](Index rank) {
            double* const first = values.data();
            if (rank >= settled)
                std::nth_element(first + settled, first + rank, first + values.size());
            settled = std::max(settled, rank + 1);
            return values[rank];
        };
        std::vector<double> found;
        for (Index k = 0; k <= degrees_of_freedom; ++k) {
            const Index position = k * (values.size() - 1);
            const Index below = position / degrees_of_freedom, part = position % degrees_of_freedom;
            double knot = at_rank(below);
            if (part > 0)
                knot += (at_rank(below + 1) - knot) * static_cast<double>(part) /
                        static_cast<double>(degrees_of_freedom);
            if (found.empty() || knot > found.back()) found.push_back(knot);
        }
        return found;
    }
};

}  // namespace ockham
