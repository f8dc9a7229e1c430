#include <ockham/linear/lasso.hpp>
#include <ockham/linear/least_squares.hpp>
#include <ockham/linear/polynomial.hpp>
#include <ockham/linear/ridge.hpp>

#include "../interfaces.hpp"

using namespace ockham;
using bench::subject_of;

namespace {

const bench::Offer offer({{"least_squares", subject_of(LeastSquares{})},
                          {"ridge", subject_of(Ridge{})},
                          {"lasso", subject_of(Lasso{.penalty = 0.02})},
                          {"polynomial", subject_of(Polynomial{})}});

}  // namespace
