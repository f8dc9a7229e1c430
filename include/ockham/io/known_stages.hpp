#pragma once

// Every step and model that the writers know. Each has an overload for each of them.

#include <ockham/linear/least_squares.hpp>
#include <ockham/linear/mean.hpp>
#include <ockham/linear/penalized.hpp>
#include <ockham/linear/polynomial.hpp>
#include <ockham/linear/robust.hpp>
#include <ockham/linear/sgd.hpp>
#include <ockham/neighbors/knn_model.hpp>
#include <ockham/prepare.hpp>
#include <ockham/subset/selected.hpp>
#include <ockham/symbolic/symbolic_model.hpp>
#include <ockham/trees/boosting.hpp>
#include <ockham/trees/forest.hpp>
#include <ockham/trees/tree_model.hpp>

namespace ockham::detail {

/// One of the library's models: it knows its scalar and its columns.
template <class M>
concept OwnModel = std::convertible_to<const M&, AnyModel<typename M::Scalar>>;

template <class... Parts, class Visitor>
bool visit_among(const Stage& stage, const Visitor& visitor) {
    return ((stage.as<Parts>() != nullptr && (visitor(*stage.as<Parts>()), true)) || ...);
}

/// Calls `visitor` with the stage as its own type. Returns false for a user's step or model.
template <Real T, class Visitor>
bool visit_stage(const Stage& stage, const Visitor& visitor) {
    return visit_among<Tuning, ColumnChoice, ImputeModel<T>, ScaleModel<T>, OneHotModel<T>,
                       PcaModel<T>, PowersModel<T>, SplinesModel<T>, BasisModel<T>,
                       ConstantModel<T>, LinearModel<T>, LeastSquaresModel<T>, PenalizedModel<T>,
                       RobustModel<T>, SgdModel<T>, PolynomialModel<T>, KnnModel<T>, TreeModel<T>,
                       EnsembleModel<T>, ForestModel<T>, BoostingModel<T>, SymbolicModel<T>>(
        stage, visitor);
}

/// Calls `visitor` with each stage in turn. `fate` is what a user's own stage cannot be.
template <Real T, class Visitor>
void visit_stages(const AnyModel<T>& model, const char* fate, const Visitor& visitor) {
    for (Index number = 1; const Stage& stage : stages_of(model)) {
        require(visit_stage<T>(stage, visitor), "stage ", number++,
                " of the model is not one of the library's types, so it cannot be ", fate);
    }
}

/// The columns that a stage takes; null for one that only keeps a record.
inline const Schema* input_of(const Tuning& /*record*/) { return nullptr; }
inline const Schema* input_of(const ColumnChoice& choice) { return &choice.offered; }
template <class Part>
const Schema* input_of(const Part& part) {
    return &part.schema();
}

/// Refuses a term whose function is the user's own code.
inline void require_known_form(const Term& term, const char* fate) {
    require(!term.function || term.form != Term::Form::custom, "the term '", term.name,
            "' is a function of your own, so it cannot be ", fate,
            ": make it a column of the data, or use Term::log and its kin");
}

inline void require_known_functions(const Formula& formula, const char* fate) {
    if (std::ranges::none_of(formula.nodes(), gp::is_custom, &FormulaNode::operation)) return;
    fail("the formula ", formula.text(), " calls a function of your own, so it cannot be ", fate);
}

}  // namespace ockham::detail
