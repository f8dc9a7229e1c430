#pragma once

#include <ockham/core/limits.hpp>
#include <ockham/core/predictor.hpp>
#include <ockham/trees/detail/sweep.hpp>
#include <ockham/trees/detail/walk.hpp>

namespace ockham {

/// A constant plus one leaf from each of many trees. Copies share the trees.
template <Real T>
class EnsembleModel : public Predictor<EnsembleModel<T>, T, detail::Missing::allow> {
    using Base = Predictor<EnsembleModel, T, detail::Missing::allow>;
    friend Base;

public:
    struct Parts {
        double base = 0;
        /// Their leaves are already shrunk, or divided by the number of trees.
        std::vector<DecisionTree> trees = {};
        /// The total gain of the splits on each column, in any unit. It may be left out.
        Eigen::VectorXd gains = {};
        StopReason stop_reason = StopReason::iterations;
    };

    /// Checks that each tree is one, over these columns.
    EnsembleModel(Schema columns, Parts given) : Base(std::move(columns)) {
        const Index cols = this->schema().size();
        if (given.gains.size() == 0) given.gains.setZero(cols);
        detail::require(std::isfinite(given.base), "an ensemble's base is ", given.base,
                        ", but must be finite");
        detail::require(given.gains.size() == cols && given.gains.allFinite() &&
                            (given.gains.array() >= 0).all(),
                        "an ensemble needs a finite gain of at least 0 for each of its ", cols,
                        " columns");
        parallel_for(std::ssize(given.trees), [&](Index t) {
            detail::require_valid_tree(given.trees.data()[t], this->schema());
        });
        std::optional<detail::TreeSweep> sweep = detail::TreeSweep::of(given.trees, cols);
        shared_ = std::make_shared<const Shared>(Shared{std::move(given), std::move(sweep)});
    }

    /// What the model was made from.
    const Parts& parts() const { return shared_->parts; }
    /// What the leaves are added to.
    double base() const { return parts().base; }
    /// In the order in which they are added.
    const std::vector<DecisionTree>& trees() const { return parts().trees; }
    /// Why no more trees were added.
    StopReason stop_reason() const { return parts().stop_reason; }
    /// Each column's share of the gain of all splits.
    Eigen::VectorXd importance() const { return detail::shares_of(parts().gains); }

private:
    struct Shared {
        Parts parts;
        std::optional<detail::TreeSweep> sweep;
    };

    T predict_row(const auto& row) const {
        double sum = base();
        for (const DecisionTree& tree : trees()) sum += tree.nodes[tree.leaf_of(row)].value;
        return static_cast<T>(sum);
    }

    Eigen::VectorX<T> predict_rows(const RowsView<T>& rows) const {
        return shared_->sweep && rows.rows() >= 32 ? shared_->sweep->sum_leaves(base(), rows)
                                                   : detail::sum_leaves<T>(trees(), base(), rows);
    }

    std::shared_ptr<const Shared> shared_;
};

}  // namespace ockham
