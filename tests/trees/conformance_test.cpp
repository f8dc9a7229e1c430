#include <ockham/trees.hpp>
#include <ockham/trees/tuned_ensembles.hpp>

#include "support/conformance.hpp"

using namespace ockham;
using namespace ockham::testing;

TEST_CASE("trees conform") {
    const Claims claims{.takes_missing = true, .skill = 0.6};
    SECTION("pruned by folds") { check_conformance(Tree{}, claims); }
    SECTION("grown in full") {
        check_conformance(Tree{.min_leaf = 1, .pruning = Pruning::none}, claims);
    }
    SECTION("best first") {
        check_conformance(Tree{.max_leaves = 20, .pruning = Pruning::none}, claims);
    }
    SECTION("pruned by a hold-out") {
        check_conformance(Tree{.pruning = Pruning::hold_out}, claims);
    }
}

TEST_CASE("forests conform") {
    const Claims claims{.takes_missing = true};
    SECTION("best thresholds") { check_conformance(Forest{.trees = 20}, claims); }
    SECTION("random thresholds") {
        check_conformance(Forest{.trees = 10, .random_thresholds = true}, claims);
    }
    SECTION("tuned") { check_conformance(TunedForest{.trees = 12, .trial_trees = 4}, claims); }
}

TEST_CASE("boosting conforms") {
    const Claims claims{.takes_missing = true};
    SECTION("stopped early") { check_conformance(Boosting{}, claims); }
    SECTION("sampled") {
        check_conformance(Boosting{.rounds = 40, .row_share = 0.7, .feature_share = 0.6}, claims);
    }
    SECTION("absolute") {
        check_conformance(Boosting{.rounds = 40, .loss = BoostingLoss::absolute}, claims);
    }
    SECTION("tuned") { check_conformance(TunedBoosting{.max_rounds = 40}, claims); }
    SECTION("tuned for absolute errors") {
        check_conformance(TunedBoosting{.max_rounds = 40, .metric = mae}, claims);
    }
    SECTION("quantile") {
        check_conformance(Boosting{.rounds = 40, .loss = BoostingLoss::quantile, .quantile = 0.6},
                          claims);
    }
}
