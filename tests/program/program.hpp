#pragma once

// Runs the `ockham` program as a user does, from the root of the repository.

#include "support/testing.hpp"

#include <nlohmann/json.hpp>

#include <sys/wait.h>

#include <cstdio>

namespace ockham::testing {

using Json = nlohmann::json;

inline const std::string cars = " examples/data/auto_mpg.csv --target mpg";

struct Outcome {
    int status = 0;
    std::string output;
};

/// Runs the program with `table`, in which \n is a line end, as its standard input.
inline Outcome run(const std::string& arguments, const std::string& table = "") {
    const std::string command = "printf '" + table + "' | '" OCKHAM_PROGRAM "' " + arguments;
    std::FILE* pipe = popen(command.c_str(), "r");
    REQUIRE(pipe != nullptr);
    Outcome outcome;
    for (int c = 0; (c = std::fgetc(pipe)) != EOF;) outcome.output += static_cast<char>(c);
    const int status = pclose(pipe);
    REQUIRE(WIFEXITED(status));
    outcome.status = WEXITSTATUS(status);
    return outcome;
}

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
