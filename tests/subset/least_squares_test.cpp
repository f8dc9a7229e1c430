#include <ockham/io/csv.hpp>

#include "tables.hpp"

#include <fstream>

using namespace ockham;
using namespace ockham::testing;

namespace {

/// Walks at random through the subsets, and compares each neighbour's score with a refit's.
template <class C>
void check_against_refits(const LeastSquares& learner, const Dataset<>& data, const C& criterion,
                          Subset here = {0}) {
    const AnyLearner<> quick = learner, slow = Refitted{learner};
    const detail::Objective updated = detail::make_objective(quick, data, criterion);
    const detail::Objective refitted = detail::make_objective(slow, data, criterion);
    const SubsetSpace space(data.schema(), {.min_size = 1});
    Random generator(5);
    for (int step = 0; step < 12; ++step) {
        detail::List<Subset> subsets = space.neighbors(here, all_moves);
        generator.shuffle(subsets);
        subsets.resize(4);
        subsets.push_back(space.draw(generator));
        const detail::List<double> actual = updated.scores(subsets, here);
        const detail::List<double> expected = refitted.scores(subsets, here);
        for (Index i = 0; i < subsets.size(); ++i) {
            CAPTURE(here, subsets[i]);
            if (actual[i] != expected[i]) CHECK_THAT(actual[i], near(expected[i], 1e-8));
        }
        here = subsets[step % 4 == 3 ? 4 : 0];
    }
}

/// Scores every allowed subset, with no bound.
struct EverySubset {
    void run(SubsetSearch& search) const {
        std::vector<Subset> all(1);
        for (Index column = 0; column < search.space().columns(); ++column) {
            for (std::size_t i = 0, count = all.size(); i < count; ++i) {
                all.push_back(detail::toggled(all[i], column));
            }
        }
        search.losses(all, {});
    }
};

template <class C>
void check_against_enumeration(const Dataset<>& data, const C& criterion,
                               const SubsetOptions& options = {}, bool intercept = true) {
    const auto bounded = select(LeastSquares{intercept}, Exhaustive{}, criterion, data, options);
    const auto plain = select(LeastSquares{intercept}, EverySubset{}, criterion, data, options);
    CHECK(subsets_of(bounded.best_by_size()) == subsets_of(plain.best_by_size()));
    CHECK(bounded.columns() == plain.columns());
}

/// The rows `| size | RSS | BIC | variables |` under a heading of the textbook's results.
std::vector<std::pair<double, std::string>> published_subsets(const std::string& path,
                                                              const std::string& heading) {
    std::ifstream file(path);
    std::string line;
    while (std::getline(file, line) && line != heading) continue;
    std::vector<std::pair<double, std::string>> rows;
    while (rows.size() < 19 && std::getline(file, line)) {
        std::erase(line, '|');
        std::istringstream cells(line);
        double size = 0, rss = 0, bic = 0;
        std::string names;
        if (!(cells >> size >> rss >> bic)) continue;
        for (std::string name; cells >> name;) {
            if (name.ends_with("LeagueN") || name == "DivisionW") name.pop_back();
            names += name + " ";
        }
        rows.emplace_back(rss, names);
    }
    return rows;
}

}  // namespace

TEST_CASE("updated factors score as refits do") {
    std::vector<Index> groups(90);
    for (std::size_t i = 0; i < groups.size(); ++i) groups[i] = static_cast<Index>(i % 7);
    const Dataset<> awkward = awkward_table(90, false);
    const Dataset<> smooth = correlated_table(90, 9, 2, 0.999999);
    int table = 0;
    for (const Dataset<>& data :
         {correlated_table(90, 8, 1), awkward, awkward_table(40, true), smooth,
          awkward.with_weights(random_weights(90, 3)), awkward.with_groups(groups),
          awkward.with_time_order(), correlated_table(12, 20, 4)}) {
        for (const bool intercept : {true, false}) {
            CAPTURE(table, intercept);
            check_against_refits({intercept}, data, Bic{});
            check_against_refits({intercept}, data, KFold{.folds = 3, .repeats = 2});
            check_against_refits({intercept}, data, ScoredBy{HoldOut{}, r2});
            check_against_refits({intercept}, data, LeaveOneOut{});
        }
        ++table;
    }
    check_against_refits({}, awkward, ScoredBy{HoldOut{}, mae});
}

TEST_CASE("updated factors score as refits do where folds lack levels and make columns collinear") {
    const Dataset<> plain = correlated_table(60, 24, 5);
    RowMatrix<double> x = plain.features();
    for (Index i = 0; i < 60; ++i) {
        // Each of these differs from its neighbour in one row.
        for (Index j = 0; j < 14; ++j) x(i, j) = i <= j + 3 ? 1 : 0;
        x(i, 14) = i == 30 ? 0 : i == 2 || i == 41 ? 3 : static_cast<double>(1 + i % 2);
    }
    x.col(16) = x.col(2);
    x.col(17) = x.col(18) - x.col(20);
    std::vector<Column> columns = plain.schema().columns();
    columns[14].levels = {"a", "b", "c", "d"};
    const Dataset<> data(x, plain.target(), columns);
    for (const Subset& start : {Subset{1, 3, 5, 7, 9, 11, 13, 15, 16, 17, 18, 19, 21, 22},
                                Subset(detail::first_indices(22))}) {
        for (const bool intercept : {true, false}) {
            check_against_refits({intercept}, data, Bic{}, start);
            check_against_refits({intercept}, data, KFold{}, start);
        }
    }
}

TEST_CASE("scores are those of information and cross_validate") {
    const Dataset<> data = awkward_table(60, true).with_weights(random_weights(60, 1));
    const auto by_bic = select(LeastSquares{}, Backward{}, Bic{}, data);
    const auto by_folds = select(LeastSquares{}, Backward{}, KFold{}, data);
    for (Index size = 0; size <= data.cols(); ++size) {
        const Dataset<> one = data.select_columns(by_bic.best_of_size(size).columns);
        CHECK_THAT(by_bic.best_of_size(size).score,
                   near(information(LeastSquares{}.fit(one), one, Bic{}), 1e-9));
        const Dataset<> other = data.select_columns(by_folds.best_of_size(size).columns);
        CHECK_THAT(by_folds.best_of_size(size).score,
                   near(cross_validate(LeastSquares{}, other).score(mse), 1e-9));
    }
}

TEST_CASE("branch and bound finds what enumeration does") {
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        CAPTURE(seed);
        const Dataset<> data =
            correlated_table(40, 11, seed, std::array{0.0, 0.8, 0.99, 0.9999999}[seed % 4]);
        check_against_enumeration(data, Bic{}, {}, seed % 3 > 0);
        check_against_enumeration(data, KFold{.repeats = 2});
        check_against_enumeration(data, Bic{}, {.forced = {4}, .min_size = 3, .max_size = 6});
        check_against_enumeration(data, Bic{},
                                  {.costs = {{0, 5}, {3, 2}, {7, 4}, {9, 1}}, .budget = 7});
    }
    for (const bool rare_level : {false, true}) {
        check_against_enumeration(awkward_table(50, rare_level), Bic{});
        check_against_enumeration(awkward_table(50, rare_level), Bic{}, {}, false);
        check_against_enumeration(awkward_table(50, rare_level), KFold{});
    }
    check_against_enumeration(correlated_table(30, 10, 1), LeaveOneOut{});
    check_against_enumeration(correlated_table(30, 8, 1), ScoredBy{HoldOut{}, r2});
}

TEST_CASE("branch and bound scores few of 2^36 subsets, even with a copied column") {
    const Dataset<> plain = correlated_table(300, 36, 1, 0.3);
    RowMatrix<double> x = plain.features();
    x.col(35) = x.col(0);
    for (const Dataset<>& data : {plain, plain.with_features(x, plain.schema())}) {
        const auto model = select(LeastSquares{}, Exhaustive{}, Bic{}, data);
        CHECK(model.best_by_size().size() == 37);
        CHECK(model.evaluations() < 3000);
    }
}

TEST_CASE("the smallest exact fit wins") {
    const Dataset<> plain = correlated_table(80, 30, 3);
    const Dataset<> data =
        plain.with_target(3 * plain.features().col(4) - plain.features().col(17));
    CHECK(select(LeastSquares{}, Exhaustive{}, Bic{}, data).columns() == Subset{4, 17});
    CHECK(select(LeastSquares{}, Backward{}, KFold{}, data).columns() == Subset{4, 17});
    CHECK(select(Refitted{LeastSquares{}}, Forward{}, KFold{}, data, {.max_size = 4}).columns() ==
          Subset{4, 17});
}

TEST_CASE("Hitters gives the textbook's subsets at all 19 sizes") {
    const auto table = reference_file("textbook/Hitters.csv");
    const auto results = reference_file("textbook/expected.md");
    if (!table || !results) return;
    const Dataset<> read = read_csv(*table, {.target = "Salary"}).drop_missing();
    const Dataset<> data = read.select_columns(std::views::iota(read.cols() - 19, read.cols()));
    for (const auto& [heading, strategy] : std::vector<std::pair<std::string, AnyStrategy>>{
             {"### Best subset", Exhaustive{}}, {"### Forward selection", Forward{}}}) {
        const auto model = select(LeastSquares{}, strategy, Bic{}, data);
        const auto published = published_subsets(*results, heading);
        REQUIRE(published.size() == 19);
        for (Index size = 1; const auto& [rss, names] : published) {
            const Dataset<> part = data.select_columns(model.best_of_size(size++).columns);
            std::string found;
            for (const std::string& name : part.names()) found += name + " ";
            CHECK(found == names);
            CHECK_THAT(sse(part.target(), LeastSquares{}.fit(part).predict(part)),
                       near(rss, 1e-10));
        }
        CHECK(model.columns().size() == 6);
    }
}

TEST_CASE("the genetic search finds the optimum of 30 correlated columns for 95 of 100 seeds") {
    // The first table on which hill climbing ends in a local optimum.
    const auto chosen = [](const AnyStrategy& strategy, const Dataset<>& table) {
        return select(LeastSquares{}, strategy, Bic{}, table).columns();
    };
    Dataset<> data = correlated_table(150, 30, 0, 0.9);
    for (std::uint64_t next = 1; chosen(HillClimb{}, data) == chosen(Exhaustive{}, data); ++next) {
        REQUIRE(next < 100);
        data = correlated_table(150, 30, next, 0.9);
    }
    const Subset optimum = chosen(Exhaustive{}, data);
    std::atomic<int> found = 0;
    parallel_for(100, [&](Index seed) {
        const Genetic search{.seed = static_cast<std::uint64_t>(seed)};
        found += chosen(search, data) == optimum ? 1 : 0;
    });
    CHECK(found >= 95);
}
