#pragma once

// One law, some of whose parameters have a value for each group. The joint formula has
// A₁ I₁ + A₂ I₂ + ... in place of A, where I is a group's indicator, so that it is saved, exported
// and differentiated like any other.

#include <ockham/core/detail/order.hpp>
#include <ockham/prepare/one_hot.hpp>
#include <ockham/symbolic/detail/curve.hpp>
#include <ockham/symbolic/detail/interval_arithmetic.hpp>

#include <charconv>
#include <set>

namespace ockham::detail::symbolic::curve {

struct Groups {
    List<std::string> labels = {};
    /// For each group, a product of one-hot variables that is 1 on its rows and 0 on all others.
    List<Expression> indicators = {};
    /// Whether every combination of the columns' labels is a group.
    bool complete = true;
};

/// The combinations of labels that occur in some categorical columns.
template <Real T>
Groups groups_of(const Dataset<T>& data, const OneHotModel<T>& encoding,
                 const std::vector<std::string>& names) {
    List<Index> columns;
    double combinations = 1;
    for (const std::string& name : names) {
        const Index j = columns.emplace_back(data.schema().find(name));
        require(data.schema().column(j).categorical(), "the group column '", name,
                "' holds numbers, but must hold labels: read it as categorical");
        combinations *=
            static_cast<double>(encoding.first_output(j + 1) - encoding.first_output(j));
    }
    std::set<List<Index>> seen;
    List<Index> levels(columns.size());
    for (Index i = 0; i < data.rows(); ++i) {
        for (Index c = 0; c < columns.size(); ++c)
            levels[c] = static_cast<Index>(data.features()(i, columns[c]));
        seen.insert(levels);
    }
    // Labels that are numbers come in the order of their values.
    List<List<Index>> ordered(seen.begin(), seen.end());
    sort_by(ordered, [&](const List<Index>& combination) {
        const std::string& label = data.schema().column(columns[0]).levels.data()[combination[0]];
        double value = infinity;
        std::from_chars(label.data(), label.data() + label.size(), value);
        return value;
    });
    Groups groups{.complete = static_cast<double>(seen.size()) == combinations};
    for (const List<Index>& combination : ordered) {
        std::string& label = groups.labels.emplace_back();
        Expression& indicator = groups.indicators.emplace_back();
        for (Index c = 0; c < columns.size(); ++c) {
            const Index level = combination[c];
            Index output = encoding.first_output(columns[c]);
            while (encoding.level(output) != level) ++output;
            indicator.push_back(variable(output));
            if (c > 0) indicator.close(Operation::multiply);
            label.append(c > 0 ? "/" : "")
                .append(data.schema().column(columns[c]).levels[static_cast<std::size_t>(level)]);
        }
    }
    return groups;
}

/// Whether a joint formula has a pole for some group. All indicators at 0, which no row has, would
/// often make one.
inline bool has_pole_in_a_group(Nodes joint, const Groups& groups, Box box,
                                const Customs& customs) {
    const auto set = [&](const Expression& indicator, double value) {
        for (const Node& node : indicator) {
            if (node.operation == Operation::variable) box[node.index] = {value, value};
        }
    };
    for (const Expression& indicator : groups.indicators) set(indicator, 0);
    return any_of(groups.indicators, [&](const Expression& indicator) {
        set(indicator, 1);
        const bool found = has_pole(joint, box, customs);
        set(indicator, 0);
        return found;
    });
}

/// A law and its groups. Parameter k of the law is parameter `position(k, g)` of the joint formula.
struct GroupedLaw {
    Expression shape = {};
    /// Whether each of the law's parameters has a value for each group.
    List<bool> own = {};
    Groups groups = {};

    Index count() const { return groups.labels.size(); }
    Index position(Index k, Index group) const {
        const Index owned = std::count(own.begin(), own.begin() + k, true);
        return k - owned + owned * count() + (own[k] ? group : 0);
    }

    Expression joint_shape() const {
        Expression joint;
        for (const Node& node : shape) {
            if (arity(node.operation) > 0) {
                joint.close(node.operation, node.index);
            } else if (node.fitted) {
                joint.append(own[node.index] ? selector(node.index) : parameter(node.index, 0));
            } else {
                joint.push_back(node);
            }
            require_short(joint);
        }
        return joint;
    }

private:
    Expression parameter(Index k, Index group) const {
        return Node{.fitted = true, .index = static_cast<std::int32_t>(position(k, group))};
    }

    /// Dividing by Σ I leaves a combination of labels that was never seen without a prediction.
    Expression selector(Index k) const {
        Expression sum = parameter(k, 0) * groups.indicators[0], any = groups.indicators[0];
        for (Index g = 1; g < count(); ++g) {
            sum = std::move(sum) + parameter(k, g) * groups.indicators[g];
            any = std::move(any) + groups.indicators[g];
            require_short(sum);
        }
        return groups.complete ? sum : sum / any;
    }

    void require_short(const Expression& formula) const {
        require(formula.size() <= most_nodes, "with parameters for each of ", count(),
                " groups the formula has more than ", most_nodes, " nodes: fit fewer groups");
    }
};

}  // namespace ockham::detail::symbolic::curve
