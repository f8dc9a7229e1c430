#include <ockham/symbolic/detail/sample.hpp>
#include <ockham/symbolic/symbolic.hpp>

#include "case.hpp"

using namespace ockham;

namespace {

/// One search for OCKHAM_MILLISECONDS, linear if OCKHAM_LINEAR. The formula goes to the file
/// "formula".
void search(benchmark::State& state) {
    const auto x = bench::input<double>("x", 1000, 4);
    const auto y = bench::target<double>("y", x);
    const Symbolic learner{
        .search = bench::setting("LINEAR", 0) != 0 ? FormulaSearch::linear : FormulaSearch::guided,
        .limits = {.seconds = static_cast<double>(bench::setting("MILLISECONDS", 1000)) / 1000},
        .seed = static_cast<std::uint64_t>(bench::setting("SEED", 0))};
    const auto model = bench::measure(state, [&] { return learner.fit(Dataset<>::borrow(x, y)); });
    std::ofstream(bench::path_of("formula")) << model.expression().size() << '\n'
                                             << model.formula();
    const auto queries = bench::input<double>("queries", 1000, 4);
    Eigen::MatrixXd front(queries.rows(), std::ssize(model.front()));
    for (Index k = 0; k < front.cols(); ++k) front.col(k) = model.choose(k).predict(queries);
    bench::answer("front", front);
    bench::answer("predicted", front.col(model.chosen()));
}
BENCHMARK(search)->Iterations(1)->UseRealTime()->Unit(benchmark::kMillisecond);

/// Each line of the file "formulas".
detail::List<Formula> formulas_in(const Vocabulary& words) {
    detail::List<Formula> formulas;
    std::ifstream lines(bench::path_of("formulas"));
    for (std::string line; std::getline(lines, line);)
        formulas.push_back(Formula::parse(line, words));
    if (formulas.empty()) formulas.push_back(Formula::parse("(x0 + 2.5)*x1 - x2/(x3 - x0)", words));
    return formulas;
}

/// The public `predict` of a model of each formula.
void predict(benchmark::State& state) {
    const auto x = bench::input<float>("x", 10'000, 4);
    const OneHotModel<float> terms = OneHot{}.fit(Dataset<float>(x, x.col(0)));
    detail::List<SymbolicModel<float>> models;
    for (const Formula& formula : formulas_in(Vocabulary(terms.schema().names())))
        models.push_back({terms, {{formula}}});
    RowMatrix<float> values(models.size(), x.rows());
    bench::measure(state, [&] {
        parallel_for(models.size(), [&](Index k) { values.row(k) = models[k].predict(x); });
        return values.data();
    });
    bench::answer("values", values);
}
BENCHMARK(predict)->UseRealTime()->Unit(benchmark::kMillisecond);

/// The search's own evaluator on each formula, over all rows.
void evaluate(benchmark::State& state) {
    namespace symbolic = detail::symbolic;
    const auto x = bench::input<float>("x", 10'000, 4);
    const Vocabulary words(Schema::unnamed(x.cols()).names());
    const detail::List<Formula> formulas = formulas_in(words);
    const symbolic::Sample<float> rows(x.rows(), x.cols(),
                                       [&](Index i, Index j) { return x(i, j); });
    RowMatrix<float> values(formulas.size(), x.rows());
    bench::measure(state, [&] {
        detail::parallel_chunks(formulas.size(), 16, [&](Index begin, Index end) {
            symbolic::Evaluator<float> evaluator(words.functions());
            for (Index k = begin; k < end; ++k) {
                evaluator.start(formulas[k].nodes(), rows.count(0), false);
                for (Index first = 0; first < x.rows(); first += symbolic::block_rows) {
                    evaluator.run(rows.block(first), rows.count(first));
                    std::copy_n(evaluator.result(),
                                std::min(symbolic::block_rows, x.rows() - first),
                                &values(k, first));
                }
            }
        });
        return values.data();
    });
    bench::answer("values", values);
}
BENCHMARK(evaluate)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace

BENCHMARK_MAIN();
