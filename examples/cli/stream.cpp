#include "stream.hpp"

#include "streamed_table.hpp"

#include <ockham/io/shuffled_rows.hpp>
#include <ockham/linear/chunked_sgd.hpp>
#include <ockham/prepare/pipeline.hpp>
#include <ockham/subset/factor_search.hpp>

namespace ockham::cli {
namespace {

/// A few thousand random rows with their folds, however many pass by.
class RowSample {
public:
    explicit RowSample(std::uint64_t seed) : generator_(seed) {}

    void add(const Dataset<>& rows, const std::vector<Index>& folds) {
        keep({rows, folds}, chance_);
        for (; count_ > 8000; chance_ /= 2) {
            count_ = 0;
            for (const Part& part : std::exchange(parts_, {})) keep(part, 0.5);
        }
    }

    /// Each row's error under the model that `fit` makes of the other folds.
    Eigen::VectorXd residuals(const FoldFactors<>& factors,
                              const std::function<AnyModel<>(const LinearFactor<>&)>& fit) const {
        Eigen::VectorXd errors(count_);
        Index found = 0;
        for (const Index fold : factors.used()) {
            const AnyModel<> model = fit(factors.training(fold));
            for (const auto& [rows, folds] : parts_) {
                const Eigen::VectorXd all = rows.target() - model.predict(rows);
                for (Index i = 0; i < all.size(); ++i) {
                    if (folds[i] == fold) errors[found++] = all[i];
                }
            }
        }
        return errors;
    }

private:
    struct Part {
        Dataset<> rows;
        detail::List<Index> folds;
    };

    void keep(const Part& part, double chance) {
        detail::List<Index> rows, folds;
        for (Index i = 0; i < part.rows.rows(); ++i) {
            if (!generator_.chance(chance)) continue;
            rows.push_back(i);
            folds.push_back(part.folds[i]);
        }
        count_ += rows.size();
        if (!rows.empty()) parts_.push_back({part.rows.select_rows(rows), std::move(folds)});
    }

    Random generator_;
    double chance_ = 1;
    Index count_ = 0;
    std::vector<Part> parts_;
};

/// A row costs the square of the terms, so a streamed polynomial has fewer than one in memory may.
FactorOptions richest_polynomial(const Schema& columns) {
    const Index numeric = std::ranges::count(columns.columns(), false, &Column::categorical);
    FactorOptions richest;
    for (Index degree = 2, products = numeric + 1; degree <= 6 && numeric > 0; ++degree) {
        products = products * (numeric + degree) / degree;
        if (products > (degree == 2 ? 300 : 100)) break;
        richest.degree = degree;
    }
    return richest.degree > 1 || numeric == 0 ? richest
                                              : FactorOptions{numeric <= 100 ? 3 : 2, false};
}

/// Fits the models that follow from a factor.
class FactorFit {
public:
    explicit FactorFit(const FitCommand& command) : command_(command), sample_(command.input.seed) {
        const bool tuned = command.model == "ridge" || command.model == "polynomial";
        detail::require(!tuned || command.input.time.empty(), "a streamed ", command.model,
                        " fit is tuned on folds that ignore --time: use --group on a column of "
                        "periods, or --model linear");
        // Least squares has exact intervals, and folds that ignore time would give false ones.
        samples_ = command.save && command.model != "linear" && command.input.time.empty();
        if (tuned || samples_ || command.folds || !command.input.group.empty()) {
            rule_ = {.folds = command.folds.value_or(5), .seed = command.input.seed};
        }
    }

    FitOutcome run(StreamedTable& table) {
        table.pour_into({[&](const Schema& columns) { restart(columns); },
                         [&](const Dataset<>& rows, const std::vector<Index>& folds) {
                             if (samples_) sample_.add(rows, folds);
                             folds_ ? folds_->add(rows, folds) : whole_.add(rows);
                         }});
        if (folds_) whole_ = folds_->whole();
        if (command_.model == "subset") return subset(table);
        if (command_.model == "polynomial") return polynomial(table);
        if (command_.model == "ridge") return ridge(table);
        const LeastSquaresModel<double> line = whole_.fit(LeastSquares{});
        FitOutcome outcome = outcome_of(table, line, line.residual_sum_of_squares());
        if (folds_) outcome.cv_rmse = folds_->cross_validate(LeastSquares{}).rmse();
        return outcome;
    }

    const std::optional<HashedFolds>& rule() const { return rule_; }

    static FitOutcome outcome_of(const StreamedTable& table, AnyModel<> model, double squares) {
        const TableSummary& all = table.summary();
        const auto rows = static_cast<double>(all.rows);
        const double total = all.target.deviation * all.target.deviation * (rows - 1);
        if (table.imputer()) {
            model = PipelineModel<double, ImputeModel<double>, AnyModel<>>(
                all.schema, {*table.imputer(), model});
        }
        return {.table = table.facts(),
                .model = std::move(model),
                .training_rmse = std::sqrt(squares / rows),
                .training_r2 = total > 0 ? 1 - squares / total : detail::not_a_number,
                .streamed = true};
    }

private:
    void restart(const Schema& columns) {
        whole_ = LinearFactor<>(command_.model == "polynomial" ? richest_polynomial(columns)
                                                               : FactorOptions{});
        if (rule_) folds_.emplace(*rule_, whole_.options());
        sample_ = RowSample(command_.input.seed);
    }

    FitOutcome subset(const StreamedTable& table) const {
        const auto search = [](const LinearFactor<>& rows) {
            return select_subset(Selected{LeastSquares{}, Forward{}, Bic{}}, rows);
        };
        const auto chosen = search(whole_);
        FitOutcome outcome = outcome_of(table, chosen, chosen.model().residual_sum_of_squares());
        if (!folds_) return outcome;
        double squares = 0;
        for (const Index fold : folds_->used()) {
            squares += folds_->tested(fold).squared_error(search(folds_->training(fold)).model());
        }
        outcome.cv_rmse = std::sqrt(squares / whole_.summary().weight);
        if (samples_) outcome.held_out = Conformal(sample_.residuals(*folds_, search));
        return outcome;
    }

    FitOutcome ridge(const StreamedTable& table) const {
        const std::vector<double> penalties = Ridge::penalties(whole_.rows());
        std::vector<Ridge> candidates;
        candidates.reserve(penalties.size());
        for (const double penalty : penalties) candidates.push_back({penalty});
        return best_of<Ridge>(table, candidates, folds_->cross_validate_ridge(penalties));
    }

    FitOutcome polynomial(const StreamedTable& table) const {
        std::vector<Polynomial> candidates = {{.degree = 1}};
        for (Index degree = 2; degree <= whole_.options().degree; ++degree) {
            candidates.push_back({degree, false});
            if (whole_.options().interactions) candidates.push_back({degree, true});
        }
        std::vector<FoldErrors> errors;
        errors.reserve(candidates.size());
        for (const Polynomial& curve : candidates) errors.push_back(folds_->cross_validate(curve));
        return best_of<Polynomial>(table, candidates, errors);
    }

    /// Candidates come simplest first. Past an exact fit, they would compete on rounding alone.
    template <class L>
    FitOutcome best_of(const StreamedTable& table, const detail::List<L>& candidates,
                       const detail::List<FoldErrors>& errors) const {
        const double exact = detail::epsilon * std::pow(whole_.summary().target.deviation, 2);
        detail::List<Score> scores;
        Index best = 0;
        for (Index c = 0; c < errors.size(); ++c) {
            scores.push_back({errors[c].mse(), errors[c].standard_error()});
            const double lowest = scores[best].value;
            if (lowest > exact && detail::clearly_lower(scores[c].value, lowest)) best = c;
        }
        const auto fit = [&](const LinearFactor<>& rows) { return rows.fit(candidates[best]); };
        const auto model = fit(whole_);
        FitOutcome outcome = outcome_of(
            table, TunedModel<double, L>(model, whole_.schema(), candidates[best], best, scores),
            whole_.squared_error(model));
        outcome.cv_rmse = errors[best].rmse();
        if (samples_) outcome.held_out = Conformal(sample_.residuals(*folds_, fit));
        return outcome;
    }

    const FitCommand& command_;
    std::optional<HashedFolds> rule_;
    LinearFactor<> whole_;
    std::optional<FoldFactors<>> folds_;
    bool samples_ = false;
    RowSample sample_;
};

FitOutcome descend_over_chunks(const FitCommand& command) {
    detail::require(!command.folds, "--folds needs a model other than sgd");
    ShuffleOptions options{.seed = command.input.seed};
    if (const char* folder = std::getenv("TMPDIR"); folder != nullptr && *folder != '\0') {
        options.directory = folder;
    }
    std::optional<ShuffledRows<>> rows;
    StreamedTable table(command.input, {});
    table.pour_into(
        {[&](const Schema& /*columns*/) { rows.emplace(options); },
         [&](const Dataset<>& chunk, const std::vector<Index>& /*folds*/) { rows->add(chunk); }});
    const Index epochs = std::clamp<Index>(1'000'000 / rows->summary().rows, 100, 10'000);
    const SgdModel<double> model = fit_chunks(Sgd{.epochs = epochs, .seed = options.seed}, *rows);
    double squares = 0;
    for (Index which = 0; which < rows->chunks(); ++which) {
        const Dataset<> chunk = rows->chunk(which);
        squares += (chunk.target() - model.predict(chunk)).squaredNorm();
    }
    FitOutcome outcome = FactorFit::outcome_of(table, model, squares);
    if (command.save) {
        outcome.table.notes.emplace_back("Streamed SGD is saved without prediction intervals.");
    }
    return outcome;
}

}  // namespace

FitOutcome fit_streamed(const FitCommand& command) {
    detail::require(!command.folds || command.input.time.empty(),
                    "streamed folds ignore --time: use --group on a column of periods");
    if (command.model == "sgd") return descend_over_chunks(command);
    FactorFit fit(command);
    StreamedTable table(command.input, fit.rule());
    return fit.run(table);
}

}  // namespace ockham::cli
