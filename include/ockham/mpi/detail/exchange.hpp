#pragma once

// The ways in which bytes move between ranks. Each is collective, and is called within `together`.

#include <ockham/mpi/together.hpp>

#include <algorithm>
#include <span>
#include <string>

namespace ockham::detail {

template <class Plain>
    requires std::is_trivially_copyable_v<Plain>
std::string_view bytes_of(const Plain* values, Index count) {
    return {reinterpret_cast<const char*>(values), static_cast<std::size_t>(count) * sizeof(Plain)};
}

/// A hash by which ranks check that they were given the same thing.
class Fingerprint {
public:
    template <class Plain>
    Fingerprint& add(const Plain* values, Index count) {
        hash_ = 0x9e3779b97f4a7c15 * hash_ + std::hash<std::string_view>{}(bytes_of(values, count));
        return *this;
    }
    template <class Values>
    Fingerprint& add_all(const Values& values) {
        return add(values.data(), std::ssize(values));
    }
    Fingerprint& add(Index value) { return add(&value, 1); }

    std::int64_t value() const { return static_cast<std::int64_t>(hash_); }

private:
    std::uint64_t hash_ = 0;
};

/// Calls `transfer(start, count)` on pieces whose size fits MPI's `int`.
template <std::invocable<char*, int> Transfer>
void in_pieces(char* bytes, Index size, const Transfer& transfer) {
    constexpr Index piece = 1 << 30;
    for (Index done = 0; done < size; done += piece) {
        require_success(transfer(bytes + done, static_cast<int>(std::min(piece, size - done))));
    }
}

/// Gives every rank the bytes of `root`.
inline std::string broadcast(const Ranks& ranks, std::string bytes, int root) {
    const Index size =
        ranks.range("broadcast", ranks.rank() == root ? std::ssize(bytes) : 0).second;
    bytes.resize(static_cast<std::size_t>(size));
    ranks.meet("receive a broadcast");
    in_pieces(bytes.data(), size, [&](char* start, int count) {
        return MPI_Bcast(start, count, MPI_BYTE, root, ranks.communicator());
    });
    return bytes;
}

/// Fills in each value that this rank left zero from the one rank that did not, bit for bit.
template <class Plain>
    requires std::is_trivially_copyable_v<Plain>
void overlay(const Ranks& ranks, Plain* values, Index count) {
    const Index size = count * Index{sizeof(Plain)};
    ranks.require_same(size, "the ranks must all have the same number of results to share");
    in_pieces(reinterpret_cast<char*>(values), size, [&](char* start, int length) {
        return MPI_Allreduce(MPI_IN_PLACE, start, length, MPI_BYTE, MPI_BOR, ranks.communicator());
    });
}

/// Where each rank's part starts when parts of `count` are laid in rank order, and then the total.
inline List<Index> starts_of(const Ranks& ranks, Index count) {
    List<Index> starts(ranks.size() + 1, 0);
    starts[ranks.rank() + 1] = count;
    overlay(ranks, starts.data(), starts.size());
    for (Index r = 0; r < ranks.size(); ++r) starts[r + 1] += starts[r];
    return starts;
}

/// A copy of a communicator, so that no receive of the user's can take our messages.
class PrivateLine {
public:
    explicit PrivateLine(const Ranks& ranks) {
        ranks.meet("reduce");
        require_success(MPI_Comm_dup(ranks.communicator(), &line_));
    }
    ~PrivateLine() { MPI_Comm_free(&line_); }
    PrivateLine(const PrivateLine&) = delete;
    PrivateLine& operator=(const PrivateLine&) = delete;

    /// Sends to the rank `to`, or else receives from the rank `from`. Either may be MPI_PROC_NULL.
    void pass(char* bytes, Index size, int to, int from) const {
        in_pieces(bytes, size, [&](char* start, int count) {
            return to != MPI_PROC_NULL
                       ? MPI_Send(start, count, MPI_BYTE, to, 0, line_)
                       : MPI_Recv(start, count, MPI_BYTE, from, 0, line_, MPI_STATUS_IGNORE);
        });
    }

private:
    MPI_Comm line_ = MPI_COMM_NULL;
};

/// Joins the bytes of some ranks to those of the ranks after them.
using MergeBytes = std::function<std::string(const std::string& lower, const std::string& higher)>;

/// Merges all ranks' bytes up a binomial tree in rank order, and gives the result to all. Unlike
/// MPI_Reduce, it lets the parts differ in size, as they do when ranks have met different levels.
inline std::string reduce_bytes(const Ranks& ranks, std::string mine, const MergeBytes& merge) {
    const PrivateLine line(ranks);
    // An error is shared first, since freeing the line is collective too.
    mpi::together(ranks.communicator(), [&] {
        for (int step = 1; step < ranks.size(); step *= 2) {
            const int rank = ranks.rank(), place = rank % (2 * step);
            const int to = place == step ? rank - step : MPI_PROC_NULL;
            const int from = place == 0 && rank + step < ranks.size() ? rank + step : MPI_PROC_NULL;
            Index size = to != MPI_PROC_NULL ? std::ssize(mine) : 0;
            ranks.meet("pass a size");
            line.pass(reinterpret_cast<char*>(&size), sizeof size, to, from);
            std::string part = to != MPI_PROC_NULL ? std::exchange(mine, {}) : std::string();
            part.resize(static_cast<std::size_t>(size));
            ranks.meet("pass a part");
            line.pass(part.data(), size, to, from);
            if (from != MPI_PROC_NULL) mine = merge(mine, part);
        }
    });
    return broadcast(ranks, std::move(mine), 0);
}

}  // namespace ockham::detail
