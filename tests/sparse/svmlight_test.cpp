#include "sparse/rows.hpp"

#include <sstream>

using namespace ockham;
using namespace ockham::testing;

namespace {

template <Real T = double>
SparseDataset<T> svmlight(const std::string& text, const SvmlightOptions& options = {}) {
    std::istringstream lines(text);
    return read_svmlight<T>(lines, options);
}

}  // namespace

TEST_CASE("svmlight lines may have queries, comments, CRLF and any order") {
    const std::string text =
        "\xef\xbb\xbf# a header\r\n+1 qid:7 1:0.5 3:-2e1 # 9:9\r\n\r\n-1.5\tqid:4\r\n2 qid:7 4:0 "
        "3:1 2:+4";
    const SparseDataset<> data = svmlight(text, {.one_based = true});
    CHECK(Eigen::MatrixXd(data.features()) ==
          Eigen::MatrixXd{{0.5, 0, -20, 0}, {0, 0, 0, 0}, {0, 4, 1, 0}});
    CHECK(data.features().nonZeros() == 4);
    CHECK(data.target() == values({1, -1.5, 2}));
    CHECK(data.groups() == std::vector<Index>{0, 1, 0});
    CHECK(svmlight(text).features().coeff(0, 3) == -20);
    CHECK(svmlight(text, {.columns = 9}).cols() == 9);
    CHECK(svmlight(text, {.columns = 3, .skip_extra = true}).features().nonZeros() == 2);
    CHECK(svmlight<float>("1 0:0.1 1:1e-60").features().nonZeros() == 1);
    CHECK(read_svmlight(test_file("sparse.svmlight")).features().coeff(2, 10) == 0.25);
}

TEST_CASE("A bad svmlight line is an error that names it") {
    const auto [line, cause] = GENERATE(Catch::Generators::table<std::string, std::string>({
        {"1,2 3:4", "the target is '1,2'"},
        {"3:4", "the target is '3:4'"},
        {"1 3", "'3' is not of the form"},
        {"1 3:", "a value is ''"},
        {"1 3:nan", "a value is 'nan'"},
        {"1 3:1e999", "range of double"},
        {"1 3:4x", "a value is '4x'"},
        {"1 3:+-4", "a value is '+-4'"},
        {"1 -3:4", "an index is -3"},
        {"1 1.5:4", "an index is '1.5'"},
        {"1 2147483647:4", "from 0 to 2147483646"},
        {"1 99999999999999999999:4", "whole number"},
        {"1 3:4 2:1 3:5", "index 3 occurs twice"},
        {"1 qid:2 3:4", "it has a qid"},
    }));
    CHECK_REFUSED(svmlight("1 1:1\n# a comment\n" + line + "\n1 1:1\n"), "line 3: ", cause);
}

TEST_CASE("The svmlight reader keeps to its options") {
    CHECK_REFUSED(svmlight("1 0:1", {.one_based = true}), "line 1", "from 1 to");
    CHECK_REFUSED(svmlight("1 3:1", {.columns = 3}), "line 1", "from 0 to 2");
    CHECK_REFUSED(svmlight("1 qid:1\n2"), "line 2", "no qid");
    CHECK_REFUSED(svmlight<float>("1 3:1e39"), "range of float");
    CHECK_REFUSED(svmlight("# nothing\n"), "no rows");
    CHECK_REFUSED(read_svmlight("no/such.file"), "cannot open", "no/such.file");
}

TEST_CASE("Two billion columns cost no memory") {
    std::string text;
    for (int i = 0; i < 200; ++i)
        text +=
            std::to_string(i % 50) + " " + std::to_string(2147483646 - i % 50 * (1 << 24)) + ":1\n";
    const SparseDataset<> data = svmlight(text);
    CHECK(data.cols() == 2147483647);
    const auto model = Sgd{}.fit(data);
    CHECK(gap(model.predict(data), data.target()) < 1e-6);
    CHECK_THAT(model.coefficient(2147483646 - (7 << 24)) - model.coefficient(2147483646),
               near(7, 1e-5));
    CHECK(model.coefficient(5) == 0);
}
