#include <ockham/trees.hpp>

#include "../interfaces.hpp"

using namespace ockham;
using bench::subject_of;

namespace {

const Index rounds = bench::setting("ROUNDS", 10);
const double row_share = static_cast<double>(bench::setting("PERCENT", 100)) / 100;

const bench::Offer offer({{"tree", subject_of(Tree{.min_leaf = 5, .pruning = Pruning::none})},
                          {"forest", subject_of(Forest{.trees = rounds, .row_share = row_share})},
                          {"boosting", subject_of(Boosting{.rounds = rounds, .min_leaf = 10})}});

}  // namespace
