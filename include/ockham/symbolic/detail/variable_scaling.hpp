#pragma once

#include <ockham/symbolic/detail/numbers.hpp>
#include <ockham/symbolic/detail/problem.hpp>

namespace ockham::detail::symbolic {

/// The variables as the search in float sees them: (x − origin) / scale. Only a column whose size
/// or offset is too extreme for float is changed, because scaling would turn sin(x) into sin(c x).
class VariableScaling {
public:
    explicit VariableScaling(const PrimitiveSet& original) : primitives_(original) {
        for (Index j = 0; j < original.box.size(); ++j) {
            Interval& range = primitives_.box[j];
            const double width = range.high - range.low, far = std::max(-range.low, range.high);
            const bool offset = width > 0 && width < 1e-3 * far;
            const double grid = power_of_ten_below(offset ? width : far);
            origins_.push_back(offset ? grid * std::floor(range.low / grid) : 0);
            scales_.push_back(grid < 1e-3 || grid > 1e3 ? grid : 1);
            range = {to_working(j, range.low), to_working(j, range.high)};
            Expression working = variable(j), own = variable(j);
            if (offset) working = std::move(working) - literal(origins_[j]);
            if (scales_[j] != 1) {
                working = std::move(working) / literal(scales_[j]);
                own = std::move(own) * literal(scales_[j]);
            }
            as_working_.push_back(std::move(working));
            as_user_.push_back(offset ? std::move(own) + literal(origins_[j]) : own);
        }
    }

    /// With the ranges in working units.
    const PrimitiveSet& primitives() const { return primitives_; }
    double to_working(Index j, double value) const { return (value - origins_[j]) / scales_[j]; }

    /// The same function, of the user's variables or of the working ones.
    Expression in_user_units(Nodes tree) const { return substituted(tree, as_working_); }
    Expression in_working_units(Nodes tree) const { return substituted(tree, as_user_); }

private:
    static double power_of_ten_below(double value) {
        return value > 0 ? round_to_digits(std::pow(10, std::floor(std::log10(value))), 1) : 1;
    }

    PrimitiveSet primitives_;
    List<double> origins_;
    List<double> scales_;
    List<Expression> as_working_;
    List<Expression> as_user_;
};

}  // namespace ockham::detail::symbolic
