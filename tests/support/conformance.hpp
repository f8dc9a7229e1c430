#pragma once

#include <ockham/core/any_learner.hpp>

#include "support/printed.hpp"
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
    /// It cross-validates some folds without refitting.
    bool has_shortcut = false;
};

void check_conformance(const AnyLearner<double>& learner, const AnyLearner<float>& single,
                       const Claims& claims);

/// `mixed_table` with `size` far from 0, and a column `total` that is `size` + `count` + `excess`.
Dataset<> table_with_total(Index rows, std::uint64_t seed, double excess = 0);

/// Each printed form gives the predictions, also at rows where collinear columns part.
template <Learner<double> L>
void check_printed_forms(const L& learner) {
    using M = Fitted<L, double>;
    constexpr bool has_terms = requires(const M& model) { model.term_names(); };
    constexpr bool has_rules = requires(const M& model) { model.rules(); };
    constexpr bool has_formula = requires(const M& model) { model.formula(); };
    if constexpr (has_terms || has_rules || has_formula) {
        const M model = learner.fit(table_with_total(120, 1));
        const Dataset<> rows = table_with_total(30, 1, 0.25);
        const Eigen::VectorXd expected = model.predict(rows);
        if constexpr (has_terms) {
            std::vector<std::pair<std::string, double>> terms = {
                {"(Intercept)", model.intercept()}};
            for (Index k = 0; const std::string& name : model.term_names())
                terms.emplace_back(name, model.coefficients()[k++]);
            CHECK(gap(by_coefficients(terms, rows), expected) < 1e-5);
        }
        if constexpr (requires { model.summary().terms; })
            CHECK(gap(by_summary((std::ostringstream() << model.summary()).str(), rows), expected) <
                  1e-3);
        if constexpr (has_rules) CHECK(gap(by_rules(model.rules(), rows), expected) == 0);
        if constexpr (has_formula) {
            const auto read =
                model.expression().parse(model.formula(), model.expression().vocabulary());
            const RowMatrix<double> terms = model.encoding().transform(rows).features();
            for (Index i = 0; i < rows.rows(); ++i)
                CHECK_THAT(read(std::span(&terms(i, 0), std::size_t(terms.cols()))),
                           near(expected[i], 1e-6));
        }
    }
}

/// The suite that every learner passes, a user's own too. Call it inside a `TEST_CASE`.
template <class L>
    requires Learner<L, double> && Learner<L, float>
void check_conformance(const L& learner, const Claims& claims = {}) {
    check_conformance(AnyLearner<double>(learner), AnyLearner<float>(learner), claims);
    check_printed_forms(learner);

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
