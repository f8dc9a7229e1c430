// `optimize`, on the files of each command that saves.

#include "program/program.hpp"
#include "support/scratch.hpp"

namespace ockham::testing {
namespace {

/// A bowl whose lowest point is 10, at heat 0.4, 4 passes and the mill.
std::string bowl_table() {
    Random generator(1);
    std::string text = "heat,passes,tool,cost\n";
    for (int i = 0; i < 60; ++i) {
        const double heat = static_cast<double>(generator.below(1000)) / 1000;
        const auto passes = static_cast<double>(1 + generator.below(7));
        const double cost = 10 + 9 * std::pow(heat - 0.4, 2) + std::pow(passes - 4, 2) + i % 2;
        text += std::to_string(heat) + "," + std::to_string(passes) +
                (i % 2 == 0 ? ",\"=mill, fine\"," : ",saw,") + std::to_string(cost) + "\n";
    }
    return text;
}

TEST_CASE("optimize finds the best inputs, and suggests runs as CSV") {
    const ScratchFolder folder;
    const std::string model = folder / "model.json", optimize = "optimize " + model;
    result_of("fit " + folder.write("runs.csv", bowl_table()) + " -t cost -m gp --save " + model);

    const Json best = result_of(optimize + " --minimize");
    CHECK_THAT(best.at("inputs").at("heat").get<double>(), near(0.4, 0.02));
    CHECK(best.at("inputs").at("passes").dump() == "4");
    CHECK(best.at("inputs").at("tool") == "=mill, fine");
    CHECK_THAT(best.at("prediction").get<double>(), near(10, 0.01));
    CHECK(best.at("lower") <= best.at("upper"));
    CHECK(best.at("distance") < 1);

    const Json held =
        result_of(optimize + " --minimize --fix tool=saw,heat=0.5 --bounds passes=5.5:");
    CHECK(held.at("inputs") == Json{{"heat", 0.5}, {"passes", 6}, {"tool", "saw"}});
    CHECK_THAT(result_of(optimize + " --aim 13").at("prediction").get<double>(), near(13, 1e-5));
    CHECK_THAT(run(optimize + " --aim 2").output,
               mentions({"cost to 2", "heat", "interval", "Distance", "nearest"}));

    const std::string rows =
        run(optimize + " --minimize --suggest 3 --fix 'tool==mill, fine'").output;
    CHECK(rows.starts_with("heat,passes,tool\n"));
    CHECK(rows.ends_with(",\"'=mill, fine\"\n"));
    CHECK(std::ranges::count(rows, '\n') == 4);
    CHECK(result_of(optimize + " --maximize --suggest 2").at("runs").size() == 2);

    CHECK_THAT(complaint(optimize), mentions({"--minimize", "--aim"}));
    CHECK_THAT(complaint(optimize + " --minimize --fix feed=1"), mentions({"feed"}));
    CHECK_THAT(complaint(optimize + " --minimize --fix heat=hot"), mentions({"'heat'", "'hot'"}));
    CHECK_THAT(complaint(optimize + " --minimize --bounds heat=1"), mentions({"LOW:HIGH"}));
    CHECK_THAT(complaint(optimize + " --minimize --bounds passes=2.1:2.9"),
               mentions({"--continuous"}));
}

TEST_CASE(
    "every command that saves describes the training rows, and older files say that they do not") {
    const ScratchFolder folder;
    const std::string model = folder / "model.json",
                      table =
                          " " + folder.write("runs.csv", bowl_table()) + " -t cost --save " + model;
    for (const std::string& command :
         {"fit" + table, "fit" + table + " --stream", "compare" + table + " --models polynomial",
          "formula" + table + " --fit 'a + b * (passes - c)^2'"}) {
        INFO(command);
        result_of(command);
        const Json best = result_of("optimize " + model + " --maximize");
        CHECK(best.at("distance") <= 1);
        CHECK(best.at("inputs").at("passes").is_number_integer());
    }
    CHECK_THAT(complaint("optimize " + model + " --maximize --suggest 1"),
               mentions({"Gaussian process", "gp"}));

    const Json old = result_of("optimize " + test_file("models/v1/tree.json") + " --maximize");
    CHECK(old.at("distance").is_null());
    CHECK_THAT(old.at("notes").dump(), mentions({"training rows", "whole numbers", "again"}));
}

}  // namespace
}  // namespace ockham::testing
