#pragma once

#include <ockham/compare/detail/trials.hpp>
#include <ockham/core/detail/order.hpp>
#include <ockham/validate/blend_model.hpp>

namespace ockham::detail {

/// A blend whose weights are fixed, and whose members are refitted.
template <Real T>
struct FixedBlend {
    struct Member {
        std::string name;
        double weight;
        AnyLearner<T> learner;
    };
    std::vector<Member> members = {};

    BlendModel<T> fit(const Dataset<T>& data) const {
        std::vector<typename BlendModel<T>::Member> fitted;
        fitted.reserve(members.size());
        for (const auto& [name, weight, learner] : members)
            fitted.push_back({name, weight, learner.fit(data)});
        return {data.schema(), std::move(fitted)};
    }
};

/// The blend of the trials that finished their folds, of which there is at least one.
template <Real T>
class Mixture {
public:
    explicit Mixture(const Trials<T>& finished) : trials_(&finished) {
        const Judge& judge = finished.judge;
        const List<const Trial<T>*> field = finished.running();
        const List<Index> folds = first_indices(finished.folds.size());
        const List<double> weights = finished.blend_weights(judge.slots_of(folds));
        for (Index m = 0; m < field.size(); ++m) {
            if (weights[m] > 0) shares_.push_back({field[m], weights[m]});
        }
        sort_by(shares_, [](const Share& share) { return -share.weight; });

        predictions_.setZero(judge.held->folds.predictions());
        parallel_for(folds.size(), [&](Index fold) {
            const List<double> unseen = finished.blend_weights(judge.slots_of(folds, fold));
            for (const Index slot : judge.held->folds.slots(fold)) {
                for (Index m = 0; m < field.size(); ++m)
                    predictions_[slot] += unseen[m] * field[m]->predictions[slot];
            }
        });
    }

    /// Out of fold, and each fold with weights that were found on the others alone.
    const Eigen::VectorXd& predictions() const { return predictions_; }
    /// Whether it has more than one member.
    bool mixed() const { return shares_.size() > 1; }
    /// Whether any member cannot afford all rows.
    bool sampled() const {
        return std::ranges::any_of(
            shares_, [](const Share& share) { return share.trial->sample.has_value(); });
    }
    void keep_only(const Trial<T>* trial) { shares_ = {1, {trial, 1}}; }

    double size() const {
        double total = 0;
        for (const Share& share : shares_) total += 1 + share.trial->sizes.mean();
        return total;
    }

    /// Fits the members on the training rows.
    BlendModel<T> model() const {
        List<std::optional<AnyModel<T>>> models(shares_.size());
        parallel_for(shares_.size(),
                     [&](Index m) { models[m] = trials_->model_of(*shares_[m].trial); });
        std::vector<typename BlendModel<T>::Member> members;
        for (Index m = 0; const auto& [trial, weight] : shares_)
            members.push_back(
                {trial->family->family + (trial->log_scale ? " (log)" : ""), weight, *models[m++]});
        return {trials_->train.schema(), std::move(members)};
    }

    /// The learner that keeps the weights of `fitted`, and the structure of each member.
    FixedBlend<T> settled(const BlendModel<T>& fitted) const {
        FixedBlend<T> fixed;
        for (Index m = 0; const auto& [name, weight, model] : fitted.members())
            fixed.members.push_back({name, weight, trials_->settled(*shares_[m++].trial, model)});
        return fixed;
    }

private:
    struct Share {
        const Trial<T>* trial;
        double weight;
    };

    const Trials<T>* trials_;
    List<Share> shares_;
    Eigen::VectorXd predictions_;
};

}  // namespace ockham::detail
