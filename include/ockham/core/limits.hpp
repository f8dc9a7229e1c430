#pragma once

#include <ockham/core/error.hpp>
#include <ockham/core/types.hpp>

#include <chrono>
#include <cmath>
#include <functional>
#include <optional>
#include <string_view>

namespace ockham {

/// When long work stops. Each algorithm fills what is left empty, and never with a clock.
struct Limits {
    std::optional<Index> iterations = {};
    /// Wall time. The only limit under which a seed does not fix the result.
    std::optional<double> seconds = {};
    /// Stop once the error is at or below this.
    std::optional<double> target_error = {};
    /// Stop after this many iterations in a row without a new best error.
    std::optional<Index> patience = {};
};

/// What a progress callback sees after each iteration.
struct Progress {
    Index iteration = 0;  ///< Iterations finished.
    double error = detail::not_a_number;
    double best_error = detail::infinity;
    double seconds = 0;
};

/// Returns true to go on, or false to stop with the best result so far. Cross-validation fits
/// folds on several threads, which then share the callback.
using ProgressCallback = std::function<bool(const Progress&)>;

/// Why an iterative fit ended.
enum class StopReason { converged, iterations, seconds, target_error, patience, callback };

/// The reason in words.
constexpr std::string_view describe(StopReason reason) {
    switch (reason) {
        case StopReason::converged: return "converged";
        case StopReason::iterations: return "reached the iteration limit";
        case StopReason::seconds: return "reached the time limit";
        case StopReason::target_error: return "reached the target error";
        case StopReason::patience: return "stopped improving";
        case StopReason::callback: return "stopped by the progress callback";
    }
    return {};
}

namespace detail {

/// Applies `Limits` and a callback to a loop.
class Monitor {
public:
    Monitor(const Limits& limits, const Limits& defaults, ProgressCallback callback = {})
        : limits_{limits.iterations ? limits.iterations : defaults.iterations, limits.seconds,
                  limits.target_error ? limits.target_error : defaults.target_error,
                  limits.patience ? limits.patience : defaults.patience},
          callback_(std::move(callback)) {
        const Index iterations = limits.iterations.value_or(1);
        const Index patience = limits.patience.value_or(1);
        const double seconds = limits.seconds.value_or(1);
        require(iterations >= 1, "limits.iterations is ", iterations, ", but must be at least 1");
        require(patience >= 1, "limits.patience is ", patience, ", but must be at least 1");
        require(seconds > 0, "limits.seconds is ", seconds, ", but must be above 0");
        require(!std::isnan(limits.target_error.value_or(0)),
                "limits.target_error is NaN, but must be a number");
    }

    /// Records one finished iteration, and returns the reason to stop if there is one. One that
    /// `advanced` in a way that its error does not show renews the patience too.
    std::optional<StopReason> record(double error, bool advanced = false) {
        ++progress_.iteration;
        progress_.error = error;
        progress_.seconds = seconds();
        if (advanced || error < progress_.best_error) best_iteration_ = progress_.iteration;
        if (error < progress_.best_error) progress_.best_error = error;
        if (callback_ && !callback_(progress_)) return StopReason::callback;
        if (limits_.target_error && error <= *limits_.target_error) return StopReason::target_error;
        if (limits_.patience && progress_.iteration - best_iteration_ >= *limits_.patience) {
            return StopReason::patience;
        }
        if (limits_.iterations && progress_.iteration >= *limits_.iterations) {
            return StopReason::iterations;
        }
        if (out_of_time()) return StopReason::seconds;
        return std::nullopt;
    }

    bool out_of_time() const { return limits_.seconds && seconds() >= *limits_.seconds; }
    const Progress& progress() const { return progress_; }
    const Limits& limits() const { return limits_; }

private:
    using Clock = std::chrono::steady_clock;
    double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

    Limits limits_;
    ProgressCallback callback_;
    Progress progress_;
    Index best_iteration_ = 0;
    Clock::time_point start_ = Clock::now();
};

}  // namespace detail
}  // namespace ockham
