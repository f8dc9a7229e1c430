#pragma once

#include <ockham/symbolic/detail/archipelago.hpp>
#include <ockham/symbolic/detail/estimate.hpp>
#include <ockham/symbolic/detail/parser.hpp>
#include <ockham/symbolic/detail/plain_search.hpp>
#include <ockham/symbolic/detail/register_encoding.hpp>
#include <ockham/symbolic/detail/small_formulas.hpp>
#include <ockham/symbolic/symbolic.hpp>

namespace ockham::detail::symbolic {

inline bool is_guided(const Symbolic& options) {
    const OperationSet allowed(options.functions);
    return options.search == FormulaSearch::guided && options.constants.empty() &&
           allowed.has(Operation::add) && allowed.has(Operation::multiply);
}

/// A search in progress, of any kind, with its front.
class Search {
public:
    Search(const Symbolic& options, const Problem& problem, const Vocabulary& words,
           const IslandPartition& partition)
        : problem_(problem),
          partition_(partition),
          front_({problem.independent_rows, problem.floor, problem.expected_error}),
          polisher_(problem) {
        const bool guided = is_guided(options);
        if (options.constants.empty()) admit(fitted(problem.mean));
        for (const double number : options.constants) admit(literal(number));
        for (const Index j : problem.variables) admit(variable(j));
        std::vector<Expression> starts;
        for (const std::string& text : options.starts) {
            starts.push_back(read_start(text, words, guided, options.seed));
            admit(starts.back());
            if (!guided) continue;
            free_numbers(starts.back());
            adopt(starts.back());
        }
        require(!front_.entries().empty(), "no formula has a finite error: rescale the target");
        if (guided) {
            constexpr Breeding usual{.population = 64,
                                     .elites = 64,
                                     .selection = Tournament{3},
                                     .crossover_rate = 0.2,
                                     .mutation_rate = 0.9,
                                     .distinct = false};
            islands_.emplace(problem, options.breeding.value_or(usual), options.seed, partition);
            return;
        }
        const auto part = static_cast<std::uint64_t>(partition.part);
        const std::uint64_t seed = part == 0 ? options.seed : Random(options.seed, part).bits();
        if (options.search == FormulaSearch::linear) {
            constexpr Breeding usual{
                .population = 500, .selection = Tournament{4}, .crossover_rate = 0.3};
            programs_.emplace(problem, RegisterEncoding(problem, options.constants),
                              options.breeding.value_or(usual), seed, starts);
        } else {
            constexpr Breeding usual{
                .population = 500, .selection = Tournament{5}, .mutation_rate = 0.25};
            trees_.emplace(problem, TreeEncoding(problem, options.constants),
                           options.breeding.value_or(usual), seed, starts);
        }
    }

    /// One round, or one generation.
    void advance() {
        const Index size_before = front_.best().expression.size();
        if (islands_) try_small_formulas_if_due();
        // Early rounds are short, so that discoveries migrate soon. Later ones are long, to keep
        // threads busy.
        const Index quanta = std::min<Index>(1 + rounds_++ / 8, 4);
        if (islands_) islands_->advance(front_, quanta);
        if (trees_) trees_->advance(front_);
        if (programs_) programs_->advance(front_);
        front_ = partition_.merge_fronts(front_);
        const bool same = front_.best().expression.size() == size_before;
        exact_quanta_ = same && front_.is_exact(front_.best()) ? exact_quanta_ + quanta : 0;
        quanta_ += quanta;
        const double length = front_.description_length(front_.shortest());
        if (length < shortest_ - 1)
            std::tie(shortest_, quanta_at_gain_) = std::pair(length, quanta_);
    }

    /// Whether the shortest description has not improved for so long that more work would only fit
    /// noise. The wait is proportional to the rows, since few rows support only short formulas,
    /// which are found soon.
    bool exhausted() const {
        const Index size = std::max<Index>(front_.shortest().expression.size(), 6);
        return islands_ &&
               quanta_ - quanta_at_gain_ >= std::max(size * problem_.independent_rows, Index{24});
    }

    /// Whether a formula fits exactly, with too few numbers for that to be interpolation, and there
    /// has been time to find a shorter one.
    bool converged() const {
        const Expression& best = front_.best().expression;
        return 8 * exact_quanta_ >= best.size() * std::min<Index>(best.size(), 24) &&
               !problem_.could_interpolate(best);
    }

    /// Offers an expression to the front as it is. Islands take their migrants from there.
    void admit(Expression expression) {
        if (auto entry = polisher_.entry_for(std::move(expression)))
            front_.offer(std::move(*entry));
    }

    /// Offers a formula to the front, with its numbers refitted.
    void adopt(Expression formula) {
        Fitter<double>(problem_.primitives.customs)(formula, problem_.rows, Form::whole,
                                                    {.steps = 50});
        if (auto entry = polisher_(formula, front_)) front_.offer(std::move(*entry));
    }

    const Problem& problem() const { return problem_; }
    const ParetoFront& front() const { return front_; }

private:
    /// On a small table, enumerates small formulas in three ever larger batches, so that a short
    /// search stays short.
    void try_small_formulas_if_due() {
        constexpr std::pair<Index, Index> sweeps[] = {{0, 48}, {5, 1024}, {12, 8192}};
        if (!problem_.has_few_rows() || front_.is_exact(front_.shortest())) return;
        for (const auto& [round, count] : sweeps) {
            if (round == rounds_) try_small_formulas(count, problem_, front_);
        }
    }

    Expression read_start(const std::string& text, const Vocabulary& words, bool guided,
                          std::uint64_t seed) const {
        List<std::string> names;
        Expression start =
            Parser(text, words.variables(), words.functions(), guided ? &names : nullptr).parse();
        require(start.size() <= problem_.max_size && depth(start) <= problem_.max_depth,
                "the start '", text, "' has size ", start.size(), " and depth ", depth(start),
                ", but max_size is ", problem_.max_size, " and max_depth is ", problem_.max_depth);
        for (const Node& node : start) {
            require(problem_.primitives.allowed.has(node.operation), "the start '", text, "' uses ",
                    name_of(node.operation), ", which is not among the functions");
        }
        if (!names.empty()) {
            start = estimated(start, names.size(), problem_, Random(seed));
        }
        // Text does not say which numbers were fitted, but those have many digits.
        for (Node& node : start) {
            if (node.operation != Operation::number) continue;
            const double size = std::abs(node.value);
            const bool exact = round_to_digits(size, 6) == size || fraction_near(size, 0);
            node = {.fitted = guided && (node.fitted || !exact), .value = node.value};
        }
        return start;
    }

    const Problem& problem_;
    const IslandPartition& partition_;
    ParetoFront front_;
    Polisher polisher_;
    // One of these three is set.
    std::optional<Archipelago> islands_;
    std::optional<PlainSearch<TreeEncoding>> trees_;
    std::optional<PlainSearch<RegisterEncoding>> programs_;
    Index rounds_ = 0;
    Index exact_quanta_ = 0;
    Index quanta_ = 0;
    Index quanta_at_gain_ = 0;
    double shortest_ = infinity;
};

}  // namespace ockham::detail::symbolic
