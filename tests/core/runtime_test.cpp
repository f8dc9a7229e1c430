#include <ockham/core.hpp>
#include <ockham/core/detail/order.hpp>
#include <ockham/detail/simd/simd.hpp>

#include "support/testing.hpp"

#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

using namespace ockham;
using namespace ockham::testing;

TEST_CASE("Random gives SplitMix64's published sequence") {
    Random generator(1234567);
    CHECK(generator.bits() == 6457827717110365317U);
    CHECK(generator.bits() == 3203168211198807973U);
    CHECK(generator.bits() == 9817491932198370423U);
    CHECK(Random(1, 1).bits() != Random(1, 2).bits());
}

TEST_CASE("Shuffles are uniform, and normal numbers have the normal's moments") {
    Random generator(1);
    std::map<std::vector<int>, int> counts;
    for (int i = 0; i < 6000; ++i) {
        std::vector items{1, 2, 3};
        generator.shuffle(items);
        ++counts[items];
    }
    CHECK(counts.size() == 6);
    for (const auto& [order, count] : counts) CHECK(std::abs(count - 1000) < 120);  // 4 deviations
    const Eigen::ArrayXd z = normal_matrix(40'000, 1, 2);
    CHECK_THAT(z.mean(), near(0, 0.02));
    CHECK_THAT(z.square().mean(), near(1, 0.03));
    CHECK_THAT(z.square().square().mean(), near(3, 0.07));
}

TEST_CASE("parallel_for visits each index once, nests, and rethrows the lowest failure") {
    with_threads(GENERATE(1, 4), [] {
        Eigen::MatrixXi visits = Eigen::MatrixXi::Zero(20, 20);
        parallel_for(20, [&](Index i) { parallel_for(20, [&](Index j) { ++visits(i, j); }); });
        CHECK(visits.isOnes());
        const auto fails_from_seven = [](Index i) { detail::require(i < 7, "index ", i, "."); };
        CHECK_REFUSED(parallel_for(100, fails_from_seven), "index 7.");
    });
}

TEST_CASE("chunks cover a range once on any threads, and the lowest failure is rethrown") {
    with_threads(GENERATE(1, 3, 4), [] {
        for (const Index count : {0, 1, 5, 1000}) {
            Eigen::VectorXi visits = Eigen::VectorXi::Zero(count);
            detail::parallel_chunks(count, 3, [&](Index begin, Index end) {
                for (Index i = begin; i < end; ++i) ++visits[i];
            });
            CHECK(visits.isOnes());
        }
        const auto fails_from_300 = [](Index i, Index) { detail::require(i < 300, "at ", i, "."); };
        CHECK_REFUSED(detail::parallel_chunks(1000, 1, fails_from_300), "at 300.");
    });
}

TEST_CASE("Each limit stops a loop and says so") {
    const auto run = [](const Limits& limits, const ProgressCallback& callback = {}) {
        detail::Monitor monitor(limits, {.iterations = 6}, callback);
        for (const double error : {5, 4, 3, 3, 3, 3}) {
            if (const auto stop = monitor.record(error)) {
                return std::pair{*stop, monitor.progress().iteration};
            }
        }
        return std::pair{StopReason::converged, Index{0}};
    };
    using Stop = std::pair<StopReason, Index>;
    CHECK(run({}) == Stop{StopReason::iterations, 6});
    CHECK(run({.iterations = 2}) == Stop{StopReason::iterations, 2});
    CHECK(run({.target_error = 3}) == Stop{StopReason::target_error, 3});
    CHECK(run({.patience = 2}) == Stop{StopReason::patience, 5});
    CHECK(run({.seconds = 1e-300}).first == StopReason::seconds);
    CHECK(run({}, [](const Progress& p) { return p.error > 4; }) == Stop{StopReason::callback, 2});
    CHECK_REFUSED(run({.iterations = 0}), "limits.iterations", "0");
}

namespace {
struct WidthKernel {
    template <int Bytes>
    static int run() {
        return Bytes;
    }
};
}  // namespace

TEST_CASE("Kernels run at the width that OCKHAM_VECTORS allows") {
    CHECK(detail::dispatch<WidthKernel>() == static_cast<int>(vector_path()));
    const char* cap = std::getenv("OCKHAM_VECTORS");
    const std::string name = cap != nullptr ? cap : "avx512";
    CHECK(detail::dispatch<WidthKernel>() <= (name == "baseline" ? 16 : name == "avx2" ? 32 : 64));
    CHECK(detail::dispatch<WidthKernel, 32>() <= 32);
}

TEST_CASE("A stable sort keeps equal keys in their order, at any length") {
    Random generator(1);
    for (int count = 0; count < 70; ++count) {
        std::vector<std::pair<int, int>> items(static_cast<std::size_t>(count));
        for (int i = 0; auto& item : items) item = {static_cast<int>(generator.below(5)), i++};
        auto expected = items;
        std::ranges::sort(expected);
        detail::sort_by(items, &std::pair<int, int>::first);
        CHECK(items == expected);
    }
}

#ifndef _WIN32
TEST_CASE("A child of fork does not wait for its parent's threads") {
    with_threads(2, [] {
        std::atomic<Index> sum = 0;
        const auto add_up = [&] { parallel_for(100, [&](Index i) { sum += i; }); };
        add_up();
        const pid_t child = fork();
        if (child == 0) {
            alarm(20);
            add_up();
            _exit(sum == 9900 ? 0 : 1);
        }
        int status = -1;
        waitpid(child, &status, 0);
        CHECK(status == 0);
    });
}
#endif

TEST_CASE("The high half of a product is the same without 128-bit integers") {
    CHECK(detail::high_product_by_halves(~0ULL, ~0ULL) == ~0ULL - 1);
    Random generator(1);
    for (int trial = 0; trial < 1000; ++trial) {
        const std::uint64_t a = generator.bits(), b = generator.bits() >> trial % 64;
        CHECK(detail::high_product_by_halves(a, b) == detail::high_product(a, b));
    }
}
