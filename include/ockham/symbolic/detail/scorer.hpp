#pragma once

#include <ockham/evolve/fitness.hpp>
#include <ockham/symbolic/detail/assemble.hpp>

#include <bit>
#include <unordered_map>
#include <unordered_set>

namespace ockham::detail::symbolic {

/// Parsimony pressure: the limit on size, and the penalty for it.
struct Parsimony {
    Index max_size = 0;
    /// The fall in log error that one more node must bring.
    double per_node = 0;
};

/// Scores genomes in one transform, each distinct one once, and keeps the best of each size.
class Scorer {
public:
    struct Record {
        Expression forest = {};
        Fit fit = {};
        double loss = infinity;
        /// Whether it is still to be offered to the front.
        bool fresh = false;
    };

    Scorer(const TargetTransform& transform, const Parsimony& parsimony, Fitter<float>& fitter)
        : transform_(transform),
          parsimony_(parsimony),
          fitter_(fitter),
          records_(parsimony.max_size + 1) {}

    /// log error + `per_node` × size. It is NaN for a genome that is too large, was seen before, or
    /// predicts the same as a smaller one. A genome whose loss is below `loss_to_beat` is rewritten
    /// in its fitted and simplified form, and a fit is abandoned once it cannot get there.
    Fitness operator()(Expression& genome, double loss_to_beat) {
        Expression forest = transform_.terms_of(genome);
        Index size = transform_.size_of(forest);
        if (size > parsimony_.max_size || !seen_.insert(hash_of(forest)).second) return {};
        const double abandon_above =
            std::exp(loss_to_beat - parsimony_.per_node * static_cast<double>(size));
        Fit fit = fitter_(forest, transform_.sample(), Form::terms,
                          {.steps = 8,
                           .tolerance = parsimony_.per_node / 4,
                           .abandon_above = std::max(
                               abandon_above, records_[size].fit.error < infinity ? 0 : infinity),
                           .floor = float_floor});
        if (!std::isfinite(fit.error)) return {};
        if (fit.error >= abandon_above && fit.error >= records_[size].fit.error) return {};

        ++pruned_;
        genome = pruned(forest, fit);
        if (Expression shorter = transform_.terms_of(genome); shorter != forest) {
            forest = std::move(shorter);
            size = transform_.size_of(forest);
            if (size > parsimony_.max_size) return {};
            seen_.insert(hash_of(forest));
            fit = fitter_(forest, transform_.sample(), Form::terms, {});
        }
        if (!std::isfinite(fit.error) || is_semantic_duplicate(fit.error, size)) return {};
        const double loss = std::log(std::max(fit.error, float_floor)) +
                            parsimony_.per_node * static_cast<double>(size) +
                            (may_have_pole(forest, fit) ? pole_penalty : 0);
        if (loss < records_[size].loss)
            records_[size] = {std::move(forest), std::move(fit), loss, true};
        return loss;
    }

    /// The record with the lowest loss that is still to be offered, among those that have a lower
    /// error than all smaller ones.
    Record* take_record() {
        Record* best = nullptr;
        double lowest_error = infinity;
        for (Record& record : records_) {
            if (!(record.fit.error < lowest_error)) continue;
            lowest_error = record.fit.error;
            if (record.fresh && (best == nullptr || record.loss < best->loss)) best = &record;
        }
        if (best != nullptr) best->fresh = false;
        return best;
    }

    /// The genomes that were simplified, which takes longer than scoring them.
    Index pruned_count() const { return pruned_; }

private:
    /// Interval bounds are too wide, so a possible pole costs little: an exact formula easily
    /// outweighs it.
    static constexpr double pole_penalty = 0.3;

    /// Fitted numbers count only by their sign and rough size, as they will be fitted again.
    static std::uint64_t hash_of(const Expression& forest) {
        std::uint64_t hash = 0;
        for (const Node& node : forest) {
            const auto bits = std::bit_cast<std::uint64_t>(node.value);
            hash += (node.fitted ? bits >> 50 : bits ^ (bits >> 32)) << 12;
            hash += static_cast<std::uint64_t>(node.index + 1) << 5;
            hash = std::rotl(
                (hash + static_cast<std::uint64_t>(node.operation) + 1) * 0x9e3779b97f4a7c15, 29);
        }
        return hash;
    }

    /// Equal errors to four digits are taken for equal predictions.
    bool is_semantic_duplicate(double error, Index size) {
        const auto mark = std::lrint(2e4 * std::log(std::max(error, float_floor)));
        const auto [known, is_new] = smallest_.emplace(mark, size);
        if (is_new) return false;
        const bool twin = known->second <= size;
        known->second = std::min(known->second, size);
        return twin;
    }

    /// The genome with each part simplified, and without a part that gains less than its size
    /// costs.
    Expression pruned(const Expression& forest, const Fit& fit) const {
        const List<Nodes> terms = transform_.own_terms(forest);
        const Coefficients numbers(fit);
        // Only the weakest part is dropped: of two collinear parts, each looks useless beside the
        // other.
        Index weakest = -1;
        double margin = 0;
        for (Index k = 0; k < terms.size(); ++k) {
            const double penalty = parsimony_.per_node * static_cast<double>(terms[k].size() + 1);
            const double spare = std::max(penalty * fit.error, float_floor) -
                                 numbers.cost_of(transform_.fixed_count() + k, 0);
            if (spare > margin) std::tie(margin, weakest) = std::pair(spare, k);
        }
        List<Expression> parts;
        for (Index k = 0; k < terms.size(); ++k) {
            if (k == weakest || fit.coefficients[transform_.fixed_count() + k] == 0) continue;
            parts.push_back(simplified(transform_.part_of(terms[k]), transform_.primitives()));
        }
        if (parts.empty()) return literal(1);
        std::sort(parts.data(), parts.data() + parts.size(), precedes);
        for (Index k = 1; k < parts.size(); ++k) {
            parts[0] = join(transform_.joint(), std::move(parts[0]), parts[k]);
        }
        return std::move(parts[0]);
    }

    bool may_have_pole(const Expression& forest, const Fit& fit) const {
        Index k = transform_.fixed_count();
        for (const Nodes term : transform_.own_terms(forest)) {
            const bool power = transform_.is_logarithm(term);
            const Interval range = range_of(power ? right(term) : term, transform_.primitives().box,
                                            transform_.primitives().customs);
            const bool divides = power && fit.coefficients[k] < 0;
            if (range.may_diverge || range.may_be_undefined || (divides && range.holds(0)))
                return true;
            ++k;
        }
        return false;
    }

    const TargetTransform& transform_;
    Parsimony parsimony_;
    Fitter<float>& fitter_;
    List<Record> records_;
    std::unordered_set<std::uint64_t> seen_;
    std::unordered_map<long, Index> smallest_;
    Index pruned_ = 0;
};

}  // namespace ockham::detail::symbolic
