#pragma once

// Runs the `ockham` program as a user does, from the root of the repository.

#include "program/launch.hpp"
#include "support/testing.hpp"

#include <nlohmann/json.hpp>

namespace ockham::testing {

using Json = nlohmann::json;

inline const std::string cars = " examples/data/auto_mpg.csv --target mpg";

inline Json result_of(const std::string& arguments, const std::string& table = "") {
    const Outcome outcome = run(arguments + " --json", table);
    REQUIRE(outcome.status == 0);
    return Json::parse(outcome.output);
}

/// What a failing run writes to standard error.
inline std::string complaint(const std::string& arguments, const std::string& table = "") {
    const Outcome outcome = run(arguments + " 2>&1 >/dev/null", table);
    CHECK((outcome.status == 1 || outcome.status == 2));
    return outcome.output;
}

inline double score_of(const Json& result, const std::string& family, const char* score) {
    for (const Json& candidate : result.at("candidates")) {
        if (candidate.at("family") == family) return candidate.at(score);
    }
    return detail::not_a_number;
}

}  // namespace ockham::testing
