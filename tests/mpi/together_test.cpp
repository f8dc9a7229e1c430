#include "mpi/world.hpp"

#include <ockham/mpi/linear.hpp>

using namespace ockham;
using namespace ockham::testing;

namespace {

/// Text that merges by joining, which shows the order, and that refuses to take in a '!'.
struct Joined {
    std::string text;

    void merge(const Joined& other) {
        if (other.text == "!") throw std::bad_alloc();
        text += other.text;
    }
    std::string to_bytes() const { return text; }
    static Joined from_bytes(std::string_view bytes) { return {std::string(bytes)}; }
};

}  // namespace

TEST_CASE("an exception of any type on one rank is thrown on all") {
    const World& w = world();
    const auto last_throws = [&](const auto& exception) {
        mpi::together(w.all, [&] {
            if (w.last()) throw exception;
        });
    };
    CHECK_REFUSED(last_throws(std::logic_error("50%s full")), w.blames_last() + "50%s full");
    CHECK_REFUSED(last_throws(7), w.blames_last(), "not a std::exception");
    CHECK_REFUSED(last_throws(Error(std::string(100'000, 'x'))), w.blames_last() + "xxx");
    CHECK_REFUSED(mpi::together(w.all, [&] { detail::fail("from ", w.rank); }), "rank 0: from 0");
    CHECK(mpi::together(w.all, [&] { return w.rank; }) == w.rank);
}

TEST_CASE("a rank that fails before a call releases those that are inside it") {
    const World& w = world();
    const auto job = [&] {
        detail::require(!w.last(), "no file");
        return mpi::reduce(w.all, Joined{"a"});
    };
    CHECK(error_of([&] { mpi::together(w.all, job); }) == w.blames_last() + "no file");
}

TEST_CASE("an error within a part of the ranks reaches the rest") {
    const World& w = world();
    MPI_Comm half = MPI_COMM_NULL;
    MPI_Comm_split(w.all, w.rank % 2, w.rank, &half);
    const auto in_half = [&] {
        mpi::together(half, [&] { detail::require(!w.last(), "in one half"); });
    };
    CHECK_REFUSED(mpi::together(w.all, in_half), "in one half");
    MPI_Comm_free(&half);
    CHECK_REFUSED(mpi::together(half, [] {}), "MPI_COMM_NULL");
}

TEST_CASE("parts of any size are merged in rank order, past the user's own receives") {
    const World& w = world();
    const auto part = [](int rank) {
        return std::string(rank == 1 ? 300'000 : static_cast<std::size_t>(rank),
                           static_cast<char>('a' + rank));
    };
    std::string expected;
    for (int rank = 0; rank < w.size; ++rank) expected += part(rank);

    int received = -1;
    MPI_Request waiting = MPI_REQUEST_NULL;
    MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, w.all, &waiting);
    CHECK((mpi::reduce(w.all, Joined{part(w.rank)}).text == expected));
    MPI_Send(&w.rank, 1, MPI_INT, w.rank, 0, w.all);
    MPI_Wait(&waiting, MPI_STATUS_IGNORE);
    CHECK(received == w.rank);
}

TEST_CASE("a failed merge and mismatched calls are errors on all ranks") {
    const World& w = world();
    if (w.size == 1) return;
    CHECK_REFUSED(mpi::reduce(w.all, Joined{w.rank == 1 ? "!" : "a"}), "rank 0", "bad_alloc");
    const auto last_skips = [&] {
        if (!w.last()) mpi::reduce(w.all, Joined{});
    };
    CHECK_REFUSED(mpi::together(w.all, last_skips), "out of step");
}
