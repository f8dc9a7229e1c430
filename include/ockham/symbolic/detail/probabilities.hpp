#pragma once

// The probability of every random choice that the searches make. None affects what a result means,
// only how soon it is found.

#include <ockham/core/random.hpp>

namespace ockham::detail::symbolic {

/// One draw among exclusive alternatives, which are offered in turn with their probabilities. If
/// the one that was drawn does not apply, the next is taken; the last has the probability left.
class Alternatives {
public:
    explicit Alternatives(Random& generator) : rest_(generator.uniform()) {}
    bool take(double probability) { return (rest_ -= probability) < 0; }

private:
    double rest_;
};

namespace chance {

/// A fair coin, between two options that are alike.
inline constexpr double even = 0.5;

/// Random trees, and Koza's mutation.
namespace tree {
inline constexpr double variable_leaf = 0.8;      // or else a number
inline constexpr double focused_variable = 0.85;  // or else any variable
inline constexpr double unary_operation = 0.3;    // or else a binary one
inline constexpr double early_leaf = 0.25;        // above the last level, in the "grow" method
inline constexpr double point_mutation = 0.5;     // or else subtree mutation
}  // namespace tree

/// Register programs. The first two mutations are `Alternatives`, and the rest of the time an
/// instruction is changed: by the next two, or else in an operand.
namespace program {
inline constexpr double insertion = 0.3;
inline constexpr double deletion = 0.2;
inline constexpr double new_operation = 0.25;
inline constexpr double new_target = 0.1;
inline constexpr double nudge_number = 0.75;  // or else that operand is drawn anew
inline constexpr double another_mutation = 0.3;
inline constexpr double leaf_operand = 0.6;  // or else a register
inline constexpr double in_place = 0.75;     // a new instruction reads the register that it writes
}  // namespace program

/// A new genome of the guided search, which is a sum or product of parts.
namespace part {
inline constexpr double another = 0.4;            // the genome gets one more part
inline constexpr double random_tree = 0.3;        // or else the part starts as a monomial
inline constexpr double addend_in_product = 0.5;  // as in (x/y + 1)
inline constexpr double addend_in_sum = 0.15;
inline constexpr double function_in_sum = 0.4;  // in a product, a monomial always gets a function
inline constexpr double no_cofactor = 0.6;      // or else a term is multiplied by another monomial
inline constexpr double another_factor = 0.45;  // the monomial gets one more variable
inline constexpr double squared_factor = 0.15;
inline constexpr double divisor = 0.45;           // the factor divides
inline constexpr double unit_addend = 0.5;        // the addend is 1, and not a monomial
inline constexpr double unscaled_addend = 0.4;    // or else it gets a fitted coefficient
inline constexpr double scaled_argument = 0.6;    // f(c x), and not f(x)
inline constexpr double shifted_argument = 0.25;  // f(c x + d), and not f(c x)
}  // namespace part

/// Crossover and mutation in the guided search. The first four mutations are `Alternatives`, and
/// the rest of the time a subtree is edited in place.
namespace breeding {
inline constexpr double append_new_part = 0.12;
inline constexpr double append_edited_subtree = 0.06;
inline constexpr double point_mutation = 0.12;
inline constexpr double perturb_numbers = 0.04;
inline constexpr double another_mutation = 0.3;
inline constexpr double negate_number = 0.15;          // when it is perturbed
inline constexpr double append_donated_subtree = 0.4;  // or else it replaces one
inline constexpr double local_search = 0.5;            // in a generation
}  // namespace breeding

/// `Alternatives` for editing a subtree t. The rest of the time a random tree replaces it.
namespace edit {
inline constexpr double factor = 0.22;              // t x, or t / x
inline constexpr double addend = 0.18;              // t + c u
inline constexpr double function = 0.14;            // f(t)
inline constexpr double coefficient = 0.04;         // c t
inline constexpr double exponent = 0.02;            // t^c
inline constexpr double function_factor = 0.04;     // t f(u)
inline constexpr double renamed_copy = 0.07;        // t + the same shape in other variables
inline constexpr double other_subtree = 0.06;       // another subtree s of the genome joins t
inline constexpr double shrink = 0.16;              // an operand of t
inline constexpr double other_subtree_alone = 0.4;  // within `other_subtree`: s replaces t
inline constexpr double shrink_to_number = 0.2;     // within `shrink`: a number replaces t
}  // namespace edit

/// `Alternatives` for the shapes that an island starts from, where P is a power law. The rest of
/// the time it is f(P), or P f(P) in a sum. In a sum, the three before that give a sum of power
/// laws.
namespace shape {
inline constexpr double rational = 0.15;           // a ratio of polynomials
inline constexpr double single_index = 0.15;       // f(c₀ + Σ cⱼ xⱼ)
inline constexpr double shifted_power_laws = 0.2;  // P ± 1, or P + P ± 1
inline constexpr double shifted_power_law = 0.1;   // P ± 1
inline constexpr double shifted_function = 0.2;    // f(P) ± 1
inline constexpr double second_power_law = 0.4;    // within `shifted_power_laws`
inline constexpr double shift_up = 0.75;           // + 1, and not − 1
inline constexpr double another_power_law = 0.35;  // in a sum of them
inline constexpr double higher_degree = 0.5;       // for a term of a polynomial
}  // namespace shape

/// The plan of a new island.
namespace island {
inline constexpr double refine = 0.5;  // the whole front, or else rebuild part of one formula
inline constexpr double larger_sample = 0.5;  // if the rows are noisy
inline constexpr double ignore_separability = 0.25;
inline constexpr double single_group = 0.3;       // focus on one separable group of variables
inline constexpr double logarithm_for_sum = 0.1;  // fit log |y|, though a front member is a sum
inline constexpr double logarithm_for_other = 0.7;
inline constexpr double leading_variables = 0.6;  // focus on those, when refining
}  // namespace island

/// The starting values of a curve's parameters.
namespace start {
inline constexpr double from_first_row = 0.7;    // distances are measured from there
inline constexpr double within_a_decade = 0.75;  // for a pure number: from 0.2 to 5
inline constexpr double positive = 0.7;
inline constexpr double offset_among_rows = 0.7;  // m in x + m; the complement for x − m
inline constexpr double offset_beyond_rows = 0.15;
inline constexpr double distant_row = 0.3;     // a scale comes from any row, and not a nearby one
inline constexpr double difference = 0.35;     // a scale is a difference of two rows' values
inline constexpr double any_frequency = 0.25;  // or else a peak of the periodogram
inline constexpr double highest_peak = 0.3;
inline constexpr double fundamental = 0.8;  // or else the peak is taken for a harmonic
inline constexpr double split_term = 0.25;  // a term restarts as a near copy of another
}  // namespace start

}  // namespace chance
}  // namespace ockham::detail::symbolic
