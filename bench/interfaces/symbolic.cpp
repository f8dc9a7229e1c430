#include <ockham/symbolic.hpp>

#include "../interfaces.hpp"

using namespace ockham;
using bench::subject_of;

namespace {

const bench::Offer offer(
    {{"symbolic", subject_of(Symbolic{.limits = {.iterations = bench::setting("ROUNDS", 2)}})},
     {"curve_fit",
      subject_of(CurveFit{.formula = "a*exp(-b*x0) + c*x1 + d", .initial = {{"b", 1}}})}});

}  // namespace
