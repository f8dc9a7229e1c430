#include <ockham/linear/ridge.hpp>
#include <ockham/prepare.hpp>

#include "../interfaces.hpp"

using namespace ockham;
using bench::subject_of;

namespace {

using bench::Scalar;

/// A step is cross-validated and saved as a pipeline with `Ridge`, since only a model can be.
template <Step<Scalar> S>
class StepSubject : public bench::Subject {
public:
    explicit StepSubject(S step) : step_(std::move(step)) {}

    void fit(const Dataset<Scalar>& data) override { fitted_.emplace(step_.fit(data)); }
    bench::Output batch(const bench::Features& queries) const override {
        return std::visit([&](const auto& x) { return fitted_->transform(x); }, queries);
    }
    bench::Values singly(const bench::Features& queries, Index count) const override {
        return bench::each_row(queries, count, [&](const auto& row) {
            const RowMatrix<Scalar> made = fitted_->transform(row);
            return made(0, made.cols() - 1);
        });
    }
    CrossValidation<Scalar> validate(const Dataset<Scalar>& data) const override {
        return cross_validate(Pipeline{step_, Ridge{}}, data, KFold{});
    }
    AnyModel<Scalar> savable(const Dataset<Scalar>& data) const override {
        return Pipeline{step_, Ridge{}}.fit(data);
    }

private:
    S step_;
    std::optional<Fitted<S, Scalar>> fitted_;
};

template <Step<Scalar> S>
std::shared_ptr<bench::Subject> step(S options) {
    return std::make_shared<StepSubject<S>>(std::move(options));
}

const bench::Offer offer(
    {{"standardize", step(Standardize{})},
     {"min_max", step(MinMax{})},
     {"impute_mean", step(Impute{})},
     {"impute_median", step(Impute{.fill = Fill::median})},
     {"one_hot", step(OneHot{})},
     {"powers", step(Powers{})},
     {"basis",
      step(Basis{{Term::log("x0"), Term::product("x1", "x2"), Term::ratio("x3", "x0")}, true})},
     {"splines", step(Splines{})},
     {"pca", step(Pca{.components = 2})},
     {"pipeline", subject_of(Pipeline{Impute{}, Standardize{}, Pca{.components = 3}, Ridge{}})}});

}  // namespace
