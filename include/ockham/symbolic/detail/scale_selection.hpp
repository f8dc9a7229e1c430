#pragma once

#include <ockham/symbolic/detail/search.hpp>

#include <deque>

namespace ockham::detail::symbolic {

/// Runs a search on each error scale that is still in question. Which scale is likelier depends on
/// the formulas, so it is decided anew after each round. The search on that scale gets three rounds
/// in four, and later seven in eight, and each is offered the best formula of the other.
class ScaleSelection {
public:
    /// One problem for each scale, absolute first.
    ScaleSelection(const Symbolic& options, const List<Problem>& problems, const Vocabulary& words,
                   const IslandPartition& partition)
        : leader_(problems.size() == 2 ? 1 : 0) {
        for (const Problem& problem : problems)
            searches_.emplace_back(options, problem, words, partition);
    }

    /// One round of one search.
    void advance() {
        if (searches_.size() == 1) return searches_[0].advance();
        const bool trailing = rounds_ % (rounds_ < 48 ? 4 : 8) == 1;
        ++rounds_;
        const std::size_t turn = loses_small_rows() ? 1 : trailing ? 1 - leader_ : leader_;
        searches_[turn].advance();
        searches_[1 - turn].adopt(searches_[turn].front().shortest().expression);
        leader_ = likelier() == ErrorScale::relative ? 1 : 0;
    }

    /// Offers a formula to each search.
    void adopt(const Expression& formula) {
        for (Search& search : searches_) search.adopt(formula);
    }

    /// The lowest error on either scale.
    double lowest_error() const {
        return std::min(searches_.front().front().best().error,
                        searches_.back().front().best().error);
    }

    /// The search on the likelier scale.
    const Search& leader() const { return searches_[leader_]; }

    bool converged() const { return leader().converged() && (leader_ == 1 || !loses_small_rows()); }

private:
    /// Whether the absolute fit looks exact only because its errors on the small targets are below
    /// the rounding of the large ones.
    bool loses_small_rows() const {
        if (searches_.size() == 1) return false;
        const ParetoFront& absolute = searches_[0].front();
        if (!absolute.is_exact(absolute.shortest())) return false;
        const Problem& relative = searches_[1].problem();
        Expression formula = absolute.shortest().expression;
        return Polisher(relative).error_of(formula) > std::max(1e-12, 1e4 * relative.floor);
    }

    /// A formula that is exact on both scales has no noise to speak of, and counts as absolute.
    ErrorScale likelier() const {
        const auto exact = [](const Search& one) {
            return one.front().is_exact(one.front().shortest());
        };
        if (exact(searches_[0]) && !loses_small_rows()) return ErrorScale::absolute;
        if (exact(searches_[1])) return ErrorScale::relative;
        constexpr double margin = 2;  // in favour of what users expect
        return nats(searches_[1]) + margin < nats(searches_[0]) ? ErrorScale::relative
                                                                : ErrorScale::absolute;
    }

    static double nats(const Search& search) {
        const Problem& problem = search.problem();
        const Entry& choice = search.front().shortest();
        return choice.cost + negative_log_likelihood(problem.rows.target().data(),
                                                     problem.predictions(choice.expression),
                                                     problem.scale);
    }

    std::deque<Search> searches_;
    std::size_t leader_;
    Index rounds_ = 0;
};

}  // namespace ockham::detail::symbolic
