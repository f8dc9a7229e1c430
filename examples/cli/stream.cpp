#include "stream.hpp"

#include "held_out.hpp"
#include "streamed_table.hpp"

#include <ockham/compare/streamed_rows.hpp>
#include <ockham/prepare/pipeline.hpp>
#include <ockham/stream/chunked_sgd.hpp>
#include <ockham/stream/factor_search.hpp>
#include <ockham/stream/shuffled_rows.hpp>
#include <ockham/stream/tuning.hpp>

namespace ockham::cli {
namespace {

/// A model of the filled-in rows, with its sum of squared errors on them.
struct StreamedModel {
    AnyModel<> model;
    double squares = 0;
    std::optional<double> cv_rmse = {};
};

/// Takes complete rows with their folds, which are empty if it needs none, and fits them at the
/// end.
class StreamedLearner {
public:
    virtual ~StreamedLearner() = default;
    virtual bool needs_folds() const = 0;
    /// Forgets all rows.
    virtual void restart(const Schema& columns) = 0;
    virtual void add(const Dataset<>& rows, const std::vector<Index>& folds) = 0;
    virtual StreamedModel fit() = 0;
};

/// The models that follow from a factor.
class FactorLearner final : public StreamedLearner {
public:
    explicit FactorLearner(const FitCommand& command) : command_(command) {
        require(!tuned() || command.input.time.empty(), "a streamed ", command.model,
                " fit is tuned on folds that ignore --time: use --group on a column of "
                "periods, or --model linear");
    }

    bool needs_folds() const override {
        return tuned() || command_.folds ||
               (!command_.input.group.empty() && command_.input.time.empty());
    }

    void restart(const Schema& columns) override {
        const Index count = command_.folds.value_or(5);
        whole_ = LinearFactor<>();
        if (command_.model == "polynomial") {
            folds_ = factors_for(TunedPolynomial{}, columns, count);
        } else if (needs_folds()) {
            folds_ = {FoldFactors<>({.folds = count})};
        }
    }

    void add(const Dataset<>& rows, const std::vector<Index>& folds) override {
        if (folds_.empty()) whole_.add(rows);
        for (FoldFactors<>& factors : folds_) factors.add(rows, folds);
    }

    StreamedModel fit() override {
        if (command_.model == "polynomial") return polynomial();
        if (!folds_.empty()) whole_ = folds_[0].whole();
        if (command_.model == "subset") return subset();
        if (command_.model == "ridge") return ridge();
        const LeastSquaresModel<double> line = whole_.fit(LeastSquares{});
        if (folds_.empty()) return {line, line.residual_sum_of_squares()};
        return {line, line.residual_sum_of_squares(),
                folds_[0].cross_validate(LeastSquares{}).rmse()};
    }

private:
    bool tuned() const { return command_.model == "ridge" || command_.model == "polynomial"; }

    StreamedModel subset() const {
        const auto search = [](const LinearFactor<>& rows) {
            return select_subset(Selected{LeastSquares{}, Forward{}, Bic{}}, rows);
        };
        const auto chosen = search(whole_);
        StreamedModel fitted{chosen, chosen.model().residual_sum_of_squares()};
        if (folds_.empty()) return fitted;
        double squares = 0;
        for (const Index fold : folds_[0].used()) {
            squares +=
                folds_[0].tested(fold).squared_error(search(folds_[0].training(fold)).model());
        }
        fitted.cv_rmse = std::sqrt(squares / whole_.summary().weight);
        return fitted;
    }

    StreamedModel ridge() const {
        const TunedModel<double, Ridge> tuned = tune_ridge(folds_[0]);
        return {tuned, whole_.squared_error(tuned.model()), rmse_of(tuned)};
    }

    StreamedModel polynomial() const {
        const TunedModel<double, Polynomial> tuned = tune_polynomial({}, folds_);
        return {tuned, tuned.model().residual_sum_of_squares(), rmse_of(tuned)};
    }

    template <class L>
    static double rmse_of(const TunedModel<double, L>& tuned) {
        return std::sqrt(tuned.scores()[std::size_t(tuned.chosen())].value);
    }

    const FitCommand& command_;
    LinearFactor<> whole_;
    std::vector<FoldFactors<>> folds_;
};

/// Stochastic gradient descent over rows that are shuffled on the disk.
class DescentLearner final : public StreamedLearner {
public:
    explicit DescentLearner(const FitCommand& command) : options_{.seed = command.input.seed} {
        require(!command.folds, "--folds needs a model other than sgd");
        if (const char* folder = std::getenv("TMPDIR"); folder != nullptr && *folder != '\0') {
            options_.directory = folder;
        }
    }

    bool needs_folds() const override { return false; }
    void restart(const Schema& /*columns*/) override { rows_.emplace(options_); }
    void add(const Dataset<>& chunk, const std::vector<Index>& /*folds*/) override {
        rows_->add(chunk);
    }

    StreamedModel fit() override {
        const Index epochs = std::clamp<Index>(1'000'000 / rows_->summary().rows, 100, 10'000);
        StreamedModel fitted{fit_chunks(Sgd{.epochs = epochs, .seed = options_.seed}, *rows_)};
        for (Index which = 0; which < rows_->chunks(); ++which) {
            const Dataset<> chunk = rows_->chunk(which);
            fitted.squares += (chunk.target() - fitted.model.predict(chunk)).squaredNorm();
        }
        return fitted;
    }

private:
    ShuffleOptions options_;
    std::optional<ShuffledRows<>> rows_;
};

/// Cross-validates on the sample. What was chosen from many more rows owes little to those in it,
/// and is kept; a sample that is the whole table gets the full search in each fold.
Conformal errors_on_sample(const Dataset<>& sample, const StreamedTable& table,
                           const Candidate<>& candidate, const AnyModel<>& model,
                           std::uint64_t seed, std::vector<std::string>& notes) {
    const bool keep = candidate.settled && sample.rows() < table.summary().rows;
    AnyLearner<> learner = keep ? candidate.settled(model) : candidate.learner;
    if (table.imputer()) learner = Pipeline{Impute::indicating(table.summary().schema), learner};
    return held_out_errors(learner, sample, seed, notes);
}

FitOutcome fit_streamed_by(StreamedLearner&& learner, const FitCommand& command,
                           const Candidate<>& candidate) {
    const Input& input = command.input;
    const bool grouped = !input.group.empty();
    const DealtKFold rule{.folds = command.folds.value_or(5), .seed = input.seed};
    StreamedTable table(input);
    FoldDealer dealer(rule, grouped);
    RowSample sample(input.seed);
    std::vector<Index> folds;
    const auto restart = [&](const Schema& columns) {
        dealer = FoldDealer(rule, grouped);
        sample = RowSample(input.seed);
        learner.restart(columns);
    };
    const auto watch = [&](const Dataset<>& chunk) {
        if (!learner.needs_folds() && !command.save) return;
        KeyedRows rows(chunk, table.summary().schema, as_spelled(input.group, chunk, "--group"),
                       input.time.empty() ? "" : one_as_spelled(input.time, chunk, "--time"));
        if (learner.needs_folds()) folds = dealer.deal(rows);
        if (command.save) sample.add(std::move(rows));
    };
    table.pour_into({restart, [&](const Dataset<>& rows) { learner.add(rows, folds); }, watch});

    const TableSummary& all = table.summary();
    require_scorable(all.target, all.target_name);
    const StreamedModel fitted = learner.fit();
    const auto rows = static_cast<double>(all.rows);
    const double total = all.target.deviation * all.target.deviation * (rows - 1);
    FitOutcome outcome{.table = table.facts(),
                       .model = fitted.model,
                       .training_rmse = std::sqrt(fitted.squares / rows),
                       .training_r2 = total > 0 ? 1 - fitted.squares / total : not_a_number,
                       .streamed = true,
                       .cv_rmse = fitted.cv_rmse};
    if (table.imputer()) {
        outcome.model = PipelineModel<double, ImputeModel<double>, AnyModel<>>(
            all.schema, {*table.imputer(), fitted.model});
    }
    if (command.save) {
        outcome.rows = sample.table(all.schema, grouped);
        outcome.whole_target = all.target;
        const Conformal errors = errors_on_sample(*outcome.rows, table, candidate, fitted.model,
                                                  input.seed, outcome.table.notes);
        // The sample may lack the few negative targets.
        IntervalShape shape = errors.shape();
        if (all.target.low < 0) shape.floor = -infinity;
        outcome.held_out = {errors.count(), errors.errors(), shape};
    }
    return outcome;
}

}  // namespace

FitOutcome fit_streamed(const FitCommand& command, const Candidate<>& candidate) {
    require(!command.folds || command.input.time.empty(),
            "streamed folds ignore --time: use --group on a column of periods");
    if (command.model == "sgd") return fit_streamed_by(DescentLearner(command), command, candidate);
    return fit_streamed_by(FactorLearner(command), command, candidate);
}

}  // namespace ockham::cli
