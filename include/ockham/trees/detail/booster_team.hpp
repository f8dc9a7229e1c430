#pragma once

#include <ockham/core/folds.hpp>
#include <ockham/core/limits.hpp>
#include <ockham/trees/detail/booster.hpp>
#include <ockham/trees/detail/walk.hpp>

namespace ockham::detail {

/// The loss of a growing ensemble on rows of another table.
template <Real T>
class HeldOutLoss {
public:
    HeldOutLoss(const Dataset<T>& data, const Loss& loss, double constant, double unit)
        : data_(data), loss_(loss), unit_(unit), fits_(data.rows()) {
        for (Index i = 0; i < data.rows(); ++i)
            fits_[i] = loss.fit(data.target()[i] / unit, constant);
    }

    void add(const DecisionTree& tree) {
        parallel_chunks(data_.rows(), 2048, [&](Index begin, Index end) {
            Walker<T>(data_.features(), begin, end)
                .walk(
                    tree, end - begin, [&](Index i) { return begin + i; },
                    [&](Index i, const TreeNode& leaf) {
                        fits_[begin + i] = loss_.after(fits_[begin + i], leaf.value);
                    });
        });
    }

    double error() const {
        double total = 0, weight = 0;
        for (Index i = 0; i < data_.rows(); ++i) {
            total += data_.weight(i) * loss_(data_.target()[i] / unit_, fits_[i]);
            weight += data_.weight(i);
        }
        return total / weight;
    }

private:
    const Dataset<T>& data_;
    Loss loss_;
    double unit_;
    List<double> fits_;
};

/// The members of an ensemble, which take their rounds together.
class BoosterTeam {
public:
    /// With folds, each member holds out the rows that one of them tests.
    template <Real T>
    BoosterTeam(const Dataset<T>& data, const BoostingPlan& plan, const Folds* folds)
        : targets_(data),
          members_(plan.members),
          side_by_side_(plan.members > 1 && data.rows() < 50'000) {
        BinnedTable table(data, plan.bins, plan.splits != Splits::greedy, Random(plan.seed));
        each_member([&](Index m) {
            List<std::uint8_t> trains(folds != nullptr ? data.rows() : 0, 1);
            if (folds != nullptr) {
                for (const Index row : folds->test(m % folds->size())) trains[row] = 0;
            }
            const std::uint64_t seed =
                m == 0 ? plan.seed : Random(plan.seed, 4 + static_cast<std::uint64_t>(m)).bits();
            members_[m].booster = std::make_unique<Booster>(
                data, targets_, plan.members > 1 ? BinnedTable(table) : std::move(table), plan,
                std::move(trains), seed);
            members_[m].gains.resize(data.cols());
        });
    }

    /// What the constant, the leaves and the error are measured in.
    double unit() const { return targets_.unit(); }

    /// The members' mean prediction before any tree.
    double constant() const {
        const double first = members_[0].booster->constant();
        double excess = 0;
        for (const Member& member : members_) excess += member.booster->constant() - first;
        return first + excess / static_cast<double>(members_.size());
    }

    /// The mean loss of the members, each on its own rows.
    double error() const {
        double total = 0, weight = 0;
        for (const Member& member : members_) {
            const WeightedValue part = member.booster->error();
            total += part.weight * part.value;
            weight += part.weight;
        }
        return total / weight;
    }

    /// Each column's gain so far.
    Eigen::VectorXd gains() const {
        Eigen::VectorXd total = Eigen::VectorXd::Zero(members_[0].gains.size());
        for (const Member& member : members_) {
            for (Index j = 0; j < total.size(); ++j) total[j] += member.gains[j];
        }
        return total;
    }

    /// Appends a tree from each member that can lower its loss, and returns whether any could.
    bool step(std::vector<DecisionTree>& trees) {
        each_member(
            [&](Index m) { members_[m].tree = members_[m].booster->step(members_[m].gains); });
        const std::size_t before = trees.size();
        for (Member& member : members_) {
            if (member.tree) trees.push_back(*std::move(member.tree));
        }
        return trees.size() > before;
    }

private:
    struct Member {
        std::unique_ptr<Booster> booster;
        List<double> gains;
        std::optional<DecisionTree> tree;
    };

    /// On a long table, threads do better to share the rows of one member at a time.
    template <std::invocable<Index> Body>
    void each_member(const Body& body) {
        if (side_by_side_) return parallel_for(members_.size(), body);
        for (Index m = 0; m < members_.size(); ++m) body(m);
    }

    Targets targets_;
    List<Member> members_;
    bool side_by_side_;
};

}  // namespace ockham::detail
