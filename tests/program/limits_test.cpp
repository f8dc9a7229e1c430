#include "program/program.hpp"
#include "support/scratch.hpp"

namespace ockham::testing {
namespace {

#ifndef OCKHAM_SANITIZED  // a sanitized program does not start under ulimit -v

/// What the program says, given 300 MB and 5 s of processor time, of what `source` prints.
std::string refusal_under_caps(const std::string& source, const std::string& arguments) {
    const ScratchFolder folder;
    CHECK(folder.run("ulimit -v 300000 && ulimit -t 5 && (" + source +
                     ") 2>/dev/null | '" OCKHAM_PROGRAM "' " + arguments +
                     " >/dev/null 2>error; test $? = 1"));
    return folder.read("error");
}

/// A command that prints a table of 30 rows, with `columns` features and the target y.
std::string wide_table_source(int columns) {
    return "awk 'BEGIN { for (i = 0; i <= 30; ++i) { for (j = 0; j < " + std::to_string(columns) +
           R"(; ++j) printf "%s,", i ? int(100 * rand()) : "c" j; print i ? i : "y" } }')";
}

TEST_CASE("An endless row or cell is refused under a memory cap") {
    CHECK_THAT(refusal_under_caps("yes 1, | tr -d '\\n'", "fit - -t y"), mentions({"131072"}));
    CHECK_THAT(refusal_under_caps("yes a | tr -d '\\n'", "fit - -t y"), mentions({"1048576"}));
    CHECK_THAT(refusal_under_caps("yes $(printf %0999d, 1) | tr -d '\\n'", "fit - -t y"),
               mentions({"16777216"}));
    CHECK_THAT(refusal_under_caps("echo x,y; echo '1,\"'; yes a", "compare - -t y"),
               mentions({"line 2", "never closed"}));
    CHECK_THAT(refusal_under_caps("yes '  '", "fit - -t y"), mentions({"not start with a table"}));
}

TEST_CASE("Too many levels or terms are refused under a memory cap") {
    const std::string labels =
        R"(awk 'BEGIN { print "g,y"; for (i = 0; i < 50000; ++i) print "l" i % 4097 "," i % 7 }')";
    CHECK_THAT(refusal_under_caps(labels, "fit - -t y --keep g"), mentions({"'g'", "4096"}));
    CHECK_THAT(refusal_under_caps(labels, "fit - -t y --keep g --stream"),
               mentions({"'g'", "4096"}));
    CHECK_THAT(refusal_under_caps(wide_table_source(8193), "fit - -t y"),
               mentions({"8193 terms", "8192"}));
    CHECK_THAT(refusal_under_caps(wide_table_source(2049), "fit - -t y --stream"),
               mentions({"2049 terms", "2048"}));
}

TEST_CASE("Deep nesting is refused under a memory cap") {
    CHECK_THAT(refusal_under_caps("echo '{\"a\":'; yes [", "show /dev/stdin"),
               mentions({"nested more than 16"}));
    CHECK_THAT(refusal_under_caps("printf 'x,y\\n1,2\\n2,3\\n2,5\\n'",
                                  "formula - -t y --fit '" + std::string(5000, '(') + "'"),
               mentions({"nested more than 4000"}));
}

TEST_CASE("Input within the limits but beyond the memory is an error in words") {
    CHECK_THAT(refusal_under_caps("echo '{\"a\":['; yes 1,", "show /dev/stdin"),
               mentions({"not enough memory"}));
}

#endif

TEST_CASE("Output to a full disk is an error") {
    const std::string model = " " + test_file("models/v1/linear.json");
    for (const std::string& command : std::vector<std::string>{
             "fit" + cars, "fit --json" + cars, "show" + model, "export" + model, "--help"}) {
        INFO(command);
        const Outcome outcome = run(command + " 2>&1 >/dev/full");
        CHECK(outcome.status == 1);
        CHECK_THAT(outcome.output, mentions({"cannot write"}));
    }
    CHECK_THAT(complaint("fit --save /dev/full" + cars), mentions({"No space left"}));
}

}  // namespace
}  // namespace ockham::testing
