#include <ockham/linear/online_sgd.hpp>
#include <ockham/linear/recursive_least_squares.hpp>
#include <ockham/linear/sgd.hpp>

#include "../interfaces.hpp"

using namespace ockham;
using bench::subject_of;

namespace {

using bench::Scalar;

/// A fit updates the learner with each row in turn. Single rows are predicted by the learner
/// itself, and all else is done by its `model()`.
template <class State>
class OnlineSubject : public bench::Subject {
public:
    void fit(const Dataset<Scalar>& data) override { state_ = InTurn::learn(data); }
    bench::Output batch(const bench::Features& queries) const override {
        return std::visit([&](const auto& x) { return state_.model().predict(x); }, queries);
    }
    bench::Values singly(const bench::Features& queries, Index count) const override {
        return bench::each_row(queries, count,
                               [&](const auto& row) { return state_.predict_one(row); });
    }
    CrossValidation<Scalar> validate(const Dataset<Scalar>& data) const override {
        return cross_validate(InTurn{}, data, KFold{});
    }
    AnyModel<Scalar> savable(const Dataset<Scalar>& /*data*/) const override {
        return state_.model();
    }

private:
    struct InTurn {
        static State learn(const Dataset<Scalar>& data) {
            State state(data.cols());
            const RowsView<Scalar> x = data.features();
            for (Index i = 0; i < data.rows(); ++i) state.update(x.row(i), data.target()[i]);
            return state;
        }
        LinearModel<Scalar> fit(const Dataset<Scalar>& data) const { return learn(data).model(); }
    };

    State state_{0};
};

const bench::Offer offer(
    {{"sgd", subject_of(Sgd{.epochs = bench::setting("ROUNDS", 5), .tolerance = 0})},
     {"online_sgd", std::make_shared<OnlineSubject<OnlineSgd<Scalar>>>()},
     {"recursive", std::make_shared<OnlineSubject<RecursiveLeastSquares<Scalar>>>()}});

}  // namespace
