#include <ockham/core/any_learner.hpp>
#include <ockham/linear/lasso.hpp>
#include <ockham/linear/least_squares.hpp>
#include <ockham/linear/ridge.hpp>
#include <ockham/linear/tuned_penalty.hpp>
#include <ockham/subset/selected.hpp>
#include <ockham/subset/stepwise.hpp>
#include <ockham/validate/criterion.hpp>
#include <ockham/validate/grid.hpp>

#include "../interfaces.hpp"

using namespace ockham;
using bench::subject_of;

namespace {

const bench::Offer offer(
    {{"tuned_ridge", subject_of(Tuned{grid(Ridge{}, &Ridge::penalty, {0.1, 1.0, 10.0, 100.0})})},
     {"tuned_lasso", subject_of(TunedPenalty{Lasso{}})},
     {"selected", subject_of(Selected{LeastSquares{}, Forward{}, Bic{}, {.max_size = 4}})},
     {"any_learner", subject_of(AnyLearner<bench::Scalar>(Ridge{}))}});

}  // namespace
