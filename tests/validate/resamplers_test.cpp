#include <ockham/validate.hpp>
#include <ockham/validate/resamplers.hpp>

#include <set>

#include "support/testing.hpp"

using namespace ockham;
using namespace ockham::testing;

namespace {
std::vector<Folds> every_partition(const Dataset<>& data, std::uint64_t seed) {
    return {HoldOut{.seed = seed}.partition(data), LeaveOneOut{}.partition(data),
            KFold{.folds = 4, .repeats = 2, .seed = seed}.partition(data)};
}

void check_respects(const Dataset<>& data, const Folds& folds) {
    for (Index f = 0; f < folds.size(); ++f) {
        const Dataset<> train = data.select_rows(folds.train(f)),
                        test = data.select_rows(folds.test(f));
        REQUIRE(train.rows() > 0);
        const std::set<Index> trained(train.groups().begin(), train.groups().end());
        CHECK(std::ranges::none_of(test.groups(),
                                   [&](Index group) { return trained.contains(group); }));
        if (!data.times().empty())
            CHECK(std::ranges::max(train.times()) < std::ranges::min(test.times()));
    }
}
}  // namespace

TEST_CASE("K-fold spreads the remainder and tests each row once") {
    const Folds folds = KFold{.folds = 4}.partition(linear_table(7, 1, 1));
    REQUIRE(folds.size() == 4);
    for (Index f = 0; f < 4; ++f) {
        CHECK(folds.test(f).size() == (f < 3 ? 2U : 1U));
        CHECK(folds.train(f).size() + folds.test(f).size() == 7);
    }
    CHECK(folds.tested_rows() == std::vector<Index>{0, 1, 2, 3, 4, 5, 6});
}

TEST_CASE("A seed fixes the folds, and repeats differ") {
    const Dataset<> data = linear_table(50, 1, 1);
    const Folds folds = KFold{.repeats = 2, .seed = 3}.partition(data);
    CHECK(folds.size() == 10);
    CHECK(folds.train(0) == KFold{.seed = 3}.partition(data).train(0));
    CHECK(folds.train(0) != KFold{.seed = 4}.partition(data).train(0));
    CHECK(folds.train(0) != folds.train(5));
}

TEST_CASE("Splits are 70:30 and 60:20:20 by default") {
    const Dataset<> data = linear_table(100, 1, 1);
    const auto [train, test] = split(data);
    CHECK(train.rows() == 70);
    CHECK(test.rows() == 30);
    const auto parts = split(data, ThreeWay{});
    CHECK(parts.train.rows() == 60);
    CHECK(parts.validation.rows() == 20);
    CHECK_THAT(
        parts.train.target().sum() + parts.validation.target().sum() + parts.test.target().sum(),
        near(data.target().sum()));
    const auto timed = split(data.with_time_order(), ThreeWay{});
    CHECK(timed.validation.row_number(0) == 60);
    CHECK(timed.test.row_number(0) == 80);
}

TEST_CASE("Groups stay whole, and tested rows are later than training rows") {
    const auto seed = GENERATE(range<std::uint64_t>(0, 10));
    Random generator(seed);
    std::vector<Index> groups, times;
    for (int i = 0; i < 90; ++i) {
        groups.push_back(generator.below(20));
        times.push_back(3 * groups.back() + generator.below(8));  // neighbouring groups overlap
    }
    const Dataset<> data = linear_table(90, 1, seed);
    for (const Dataset<>& marked : {data.with_groups(groups), data.with_times(times),
                                    data.with_groups(groups).with_times(times)}) {
        for (const Folds& folds : every_partition(marked, seed)) check_respects(marked, folds);
    }
}

TEST_CASE("Impossible splits are refused") {
    const Dataset<> data = four_points();
    CHECK_REFUSED(KFold{}.partition(data), "5 rows", "has 4");
    CHECK_REFUSED(KFold{.folds = 1}.partition(data), "KFold.folds", "1");
    CHECK_REFUSED(HoldOut{.fraction = 1}.partition(data), "HoldOut.fraction", "1");
    CHECK_REFUSED(LeaveOneOut{}.partition(data.with_groups(std::vector{1, 1, 1, 1})), "2 groups");
    CHECK_REFUSED(split(data.with_groups(std::vector{1, 2, 1, 2}).with_time_order()),
                  "groups or times");
}

TEST_CASE("dealt folds are equal, and do not change when rows are added") {
    const Dataset<> data = linear_table(103, 1, 1);
    const Folds all = DealtKFold{.seed = 3}.partition(data);
    const Folds start =
        DealtKFold{.seed = 3}.partition(data.select_rows(detail::first_indices(50)));
    for (Index fold = 0; fold < 5; ++fold) {
        CHECK((all.test(fold).size() == 20 || all.test(fold).size() == 21));
        CHECK(std::ranges::equal(start.test(fold), all.test(fold).first(10)));
    }
    CHECK_FALSE(std::ranges::equal(DealtKFold{.seed = 4}.partition(data).test(0), all.test(0)));
}
