#pragma once

// No rank sends or receives until all have met and said that they are well, and nothing between a
// meeting and its transfer can throw. A rank that fails unwinds to `together`, and goes from there
// to whichever meeting the others reach next. So an error never leaves a rank waiting.

#include <ockham/core/error.hpp>
#include <ockham/core/types.hpp>

#include <array>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <string_view>

// MPI 3 removed the C++ bindings, and those that remain in mpi.h draw warnings.
#ifndef OMPI_SKIP_MPICXX
#define OMPI_SKIP_MPICXX 1
#endif
#include <mpi.h>

namespace ockham {
namespace mpi {

/// An error that every rank of a communicator throws, with the same message.
class SharedError : public Error {
public:
    /// An error that began on the rank `origin`.
    SharedError(const char* message, MPI_Comm among, int origin)
        : Error(message), communicator_(among), rank_(origin) {}

    /// The ranks that share it.
    MPI_Comm communicator() const { return communicator_; }
    /// The lowest rank that failed, or -1 if the ranks disagreed.
    int rank() const { return rank_; }

private:
    MPI_Comm communicator_;
    int rank_;
};

}  // namespace mpi

namespace detail {

/// MPI returns an error, and does not abort, only if the user set that handler.
inline void require_success(int status) {
    if (status == MPI_SUCCESS) return;
    std::array<char, MPI_MAX_ERROR_STRING> text = {};
    int length = 0;
    MPI_Error_string(status, text.data(), &length);
    fail("MPI failed: ", text.data());
}

/// The ranks of a communicator, and their meetings.
class Ranks {
public:
    explicit Ranks(MPI_Comm among) : communicator_(among) {
        int started = 0, finished = 0, two_groups = 0;
        MPI_Initialized(&started);
        MPI_Finalized(&finished);
        require(started != 0 && finished == 0,
                "ockham::mpi must be called between MPI_Init and MPI_Finalize");
        require(among != MPI_COMM_NULL, "the communicator is MPI_COMM_NULL");
        require_success(MPI_Comm_test_inter(among, &two_groups));
        require(two_groups == 0, "the communicator joins two groups, but must be of one");
        require_success(MPI_Comm_rank(among, &rank_));
        require_success(MPI_Comm_size(among, &size_));
    }

    MPI_Comm communicator() const { return communicator_; }
    int rank() const { return rank_; }
    int size() const { return size_; }

    /// Waits for all ranks. Throws on all if one failed, or came for another `purpose`.
    void meet(const char* purpose) const { static_cast<void>(range(purpose, 0)); }

    /// Meets, and returns the lowest and the highest of the ranks' values.
    std::pair<std::int64_t, std::int64_t> range(const char* purpose, std::int64_t value) const {
        const auto step = static_cast<std::int64_t>(std::hash<std::string_view>{}(purpose));
        const auto [failed, low_step, high_step, low, high] =
            lowest({size_, step, ~step, value, ~value});
        if (failed < size_) throw_from(static_cast<int>(failed), "");
        if (low_step != ~high_step) {
            refuse("the ranks are out of step: each must make the same calls, in the same order");
        }
        return {low, ~high};
    }

    /// Meets, and throws `rule` on all unless all have the same value.
    void require_same(std::int64_t value, const char* rule) const {
        const auto [low, high] = range(rule, value);
        if (low != high) refuse(rule);
    }

    /// Takes this rank's error to the next meeting.
    [[noreturn]] void share(const char* message) const {
        throw_from(static_cast<int>(lowest({rank_})[0]), message);
    }

private:
    using Notes = std::array<std::int64_t, 5>;

    Notes lowest(Notes notes) const {
        require_success(MPI_Allreduce(MPI_IN_PLACE, notes.data(), static_cast<int>(notes.size()),
                                      MPI_INT64_T, MPI_MIN, communicator_));
        return notes;
    }

    [[noreturn]] void refuse(const char* rule) const {
        throw mpi::SharedError(rule, communicator_, -1);
    }

    /// The text has a fixed size, since the error may be a lack of memory.
    [[noreturn]] void throw_from(int origin, const char* message) const {
        std::array<char, 2048> text = {};
        std::snprintf(text.data(), text.size(), "rank %d: %s", origin, message);
        require_success(
            MPI_Bcast(text.data(), static_cast<int>(text.size()), MPI_CHAR, origin, communicator_));
        throw mpi::SharedError(text.data(), communicator_, origin);
    }

    MPI_Comm communicator_;
    int rank_ = 0;
    int size_ = 0;
};

}  // namespace detail

namespace mpi {

/// Runs `action` on every rank and returns its result. If it throws on any, all throw a
/// `SharedError`. It may call anything in `ockham::mpi`, so it can hold a whole job.
template <std::invocable Action>
std::invoke_result_t<const Action&> together(MPI_Comm communicator, const Action& action) {
    const detail::Ranks ranks(communicator);
    try {
        if constexpr (std::is_void_v<std::invoke_result_t<const Action&>>) {
            action();
            ranks.meet("finish");
        } else {
            std::invoke_result_t<const Action&> result = action();
            ranks.meet("finish");
            return result;
        }
    } catch (const SharedError& error) {
        if (error.communicator() == communicator) throw;
        ranks.share(error.what());
    } catch (const std::exception& error) {
        ranks.share(error.what());
    } catch (...) {
        ranks.share("an exception that is not a std::exception");
    }
}

}  // namespace mpi
}  // namespace ockham
