#pragma once

#include <ockham/core/any_learner.hpp>

#include "support/testing.hpp"

namespace ockham::testing {

/// What a learner claims, beyond the rules that hold for all.
struct Claims {
    /// Predictions do not change when a column is shifted, or rescaled.
    bool column_shift = true;
    bool column_scale = true;
    /// Predictions follow the target when it is shifted, or rescaled.
    bool target_shift = true;
    bool target_scale = true;
    /// Predictions do not change when all weights are multiplied by one number.
    bool weight_scale = true;
    /// It fits and predicts with missing features.
    bool takes_missing = false;
    /// The least R² on fresh rows of `mixed_table`.
    double skill = 0.7;
    /// How closely the invariances and shortcuts hold, relative to the largest prediction.
    double tolerance = 1e-8;
};

void check_conformance(const AnyLearner<double>& learner, const AnyLearner<float>& single,
                       const Claims& claims);

/// The suite that every learner passes, a user's own too. Call it inside a `TEST_CASE`.
template <class L>
    requires Learner<L, double> && Learner<L, float>
void check_conformance(const L& learner, const Claims& claims = {}) {
    check_conformance(AnyLearner<double>(learner), AnyLearner<float>(learner), claims);

    // `AnyModel` would hide a fault in the model's own doors.
    const Dataset<> data = mixed_table(60, 7);
    const auto model = learner.fit(data);
    if constexpr (requires { model.predict_one(data.features().row(0)); }) {
        const Eigen::MatrixXd by_column = data.features();
        Eigen::VectorXd singly(data.rows());
        for (Index i = 0; i < data.rows(); ++i) singly[i] = model.predict_one(by_column.row(i));
        CHECK(gap(singly, model.predict(data)) < 1e-12);
        CHECK(gap(model.predict(by_column), model.predict(data)) == 0);
        CHECK_REFUSED(model.predict_one(values({1, 2})), "2 columns", "3");
        CHECK_REFUSED(model.predict_one(values({detail::infinity, 2, 0})), "size", "finite");
    }
}

}  // namespace ockham::testing
