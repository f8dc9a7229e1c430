#pragma once

#include <ockham/core/limits.hpp>
#include <ockham/core/predictor.hpp>
#include <ockham/family/term_plot.hpp>
#include <ockham/smooth/additive_term.hpp>

namespace ockham {

/// What an `AdditiveModel` is made of.
struct AdditiveParts {
    /// The mean of the training target.
    double intercept = 0;
    std::vector<AdditiveTerm> terms = {};
    /// The estimated standard deviation of the noise, in a row of average weight.
    double noise = 0;
    StopReason stop_reason = StopReason::converged;
};

namespace detail::additive {

/// Refuses parts that do not suit the columns, as those of a damaged file may not.
void require_valid(const AdditiveParts& parts, const Schema& schema);

std::string name_of(const AdditiveTerm& term, const Schema& schema);
std::vector<TermPlot> plots_of(const AdditiveParts& parts, const Schema& schema, double level);

}  // namespace detail::additive

/// intercept + Σ terms, each a smooth function of one column or of a pair.
template <Real T>
class AdditiveModel : public Predictor<AdditiveModel<T>, T, Missing::allow> {
    using Base = Predictor<AdditiveModel, T, Missing::allow>;
    friend Base;

public:
    AdditiveModel(Schema columns, AdditiveParts given)
        : Base(std::move(columns)), parts_(std::move(given)) {
        detail::additive::require_valid(parts_, this->schema());
    }

    /// The mean of the training target, about which the terms vary.
    double intercept() const { return parts_.intercept; }
    /// Those of one column in the columns' order, and then the pairs. A column that has shrunk to
    /// nothing has none.
    const std::vector<AdditiveTerm>& terms() const { return parts_.terms; }
    /// For each of `terms()`, its column's name, or two as in "smoker × bmi".
    std::vector<std::string> names() const {
        std::vector<std::string> all;
        all.reserve(terms().size());
        for (const AdditiveTerm& term : terms())
            all.push_back(detail::additive::name_of(term, this->schema()));
        return all;
    }
    /// The estimated standard deviation of the noise, in a row of average weight.
    double noise() const { return parts_.noise; }
    StopReason stop_reason() const { return parts_.stop_reason; }
    const AdditiveParts& parts() const { return parts_; }

    /// Each of `terms()` across the training range, with its pointwise confidence band.
    std::vector<TermPlot> curves(double level = 0.95) const {
        return detail::additive::plots_of(parts_, this->schema(), level);
    }

    /// What each of `terms()` adds to `intercept()` at a row.
    template <class X>
    Eigen::VectorXd contributions(const Eigen::DenseBase<X>& row) const {
        detail::require(row.rows() == 1 || row.cols() == 1, "contributions takes a vector, not ",
                        row.rows(), " by ", row.cols(), " values");
        detail::require_width(this->schema(), row.size());
        const Eigen::VectorX<T> cells = row.derived().template cast<T>().reshaped();
        detail::require_valid_row(this->schema(), cells, 0, Missing::allow);
        Eigen::VectorXd values(std::ssize(terms()));
        for (Index k = 0; const AdditiveTerm& term : terms()) values[k++] = value_of(term, cells);
        return values;
    }
    Eigen::VectorXd contributions(std::initializer_list<T> row) const {
        return contributions(detail::as_vector(row));
    }

private:
    static double value_of(const AdditiveTerm& term, const auto& row) {
        return term.value(row(term.axes.front().column), row(term.axes.back().column));
    }

    T predict_row(const auto& row) const {
        double sum = 0;
        for (const AdditiveTerm& term : terms()) sum += value_of(term, row);
        return static_cast<T>(parts_.intercept + sum);
    }

    Eigen::VectorXd gradient_row(const T* row) const {
        Eigen::VectorXd slopes = Eigen::VectorXd::Zero(this->schema().size());
        for (const AdditiveTerm& term : terms()) {
            const double x = row[term.axes.front().column], z = row[term.axes.back().column];
            for (Index a = 0; const TermAxis& axis : term.axes)
                slopes[axis.column] += term.slope(a++, x, z);
        }
        return slopes;
    }

    AdditiveParts parts_;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/smooth/detail/term_checks.hpp>
#include <ockham/smooth/detail/term_plots.hpp>
#endif
